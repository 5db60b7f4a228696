CREATE TABLE t (a INT);
CREATE VIEW huge AS SELECT * FROM numbers("number" = "10");
