CREATE VIEW clicks AS SELECT * FROM (VALUES ('/home', 7), ('/home', 8)) v (page, user_id);
CREATE VIEW staff AS SELECT * FROM (VALUES ('red', 'a', 30), ('red', 'b', 20)) v (team, name, pay);
