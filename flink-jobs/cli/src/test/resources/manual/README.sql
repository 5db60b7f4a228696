CREATE TABLE flights (origin VARCHAR(3), delay INT);
INSERT INTO flights VALUES ('OSL', 12), ('OSL', 40), ('LIS', -3);
