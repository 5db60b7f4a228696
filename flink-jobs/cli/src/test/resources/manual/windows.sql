CREATE TABLE staff (team VARCHAR(10), name VARCHAR(10), pay INT);
INSERT INTO staff VALUES ('red', 'a', 30), ('red', 'b', 20), ('blue', 'c', 25);
