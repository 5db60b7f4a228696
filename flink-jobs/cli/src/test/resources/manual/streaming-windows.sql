CREATE TABLE clicks (id BIGINT, uid BIGINT, ts DATETIME(3), page VARCHAR(40));
INSERT INTO clicks VALUES (1, 7, '2031-03-01 10:00:00', '/home'), (2, 7, '2031-03-01 10:00:09', '/cart');
