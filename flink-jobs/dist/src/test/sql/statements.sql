
-- What the tour leaves out: each block operator as a job of several workers, and the other statements.
CREATE DATABASE more;
USE more;
SET parallel_pipeline_task_num = 3;
SET 'mullion.rebuild.rows-in-place' = '0';
SET 'mullion.group.small-on-one-worker' = 'false';

CREATE TABLE orders (id BIGINT, buyer INT, item VARCHAR(9), price DECIMAL(9, 2))
DUPLICATE KEY (id)
PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (20000), PARTITION high VALUES LESS THAN (60000))
DISTRIBUTED BY HASH (buyer) BUCKETS 4 PROPERTIES ('colocate_with' = 'people');
CREATE TABLE buyers (buyer INT, town VARCHAR(9)) UNIQUE KEY (buyer)
DISTRIBUTED BY HASH (buyer) BUCKETS 4 PROPERTIES ('colocate_with' = 'people');
CREATE MATERIALIZED VIEW reach AS
SELECT upper(item), bitmap_union(to_bitmap(buyer)), hll_union(hll_hash(buyer)) FROM orders GROUP BY upper(item);
INSERT INTO orders SELECT number, number * 31 % 997, concat('i', number % 5), number % 89 FROM numbers('number' = '50000');
INSERT INTO buyers SELECT number, concat('t', number % 3) FROM numbers('number' = '900');
CREATE MATERIALIZED VIEW dear AS SELECT buyer % 4, sum(price * 2) FROM orders WHERE price > 10 GROUP BY buyer % 4;
ALTER TABLE orders ADD ROLLUP by_item (item, price);
DELETE FROM orders WHERE buyer IN (SELECT buyer FROM buyers WHERE town = 't1') AND price = 7;
DELETE FROM buyers WHERE buyer < 10;

SELECT upper(item) AS i, count(DISTINCT buyer) AS n, ndv(buyer) AS about FROM orders GROUP BY 1 ORDER BY 1;
SELECT buyer % 4 AS b, sum(price * 2) AS s FROM orders WHERE price > 10 GROUP BY 1 ORDER BY 1;
SELECT item, count(DISTINCT id % 1000) AS n, avg(price) AS mean, bitmap_union(to_bitmap(id)) AS hidden
FROM orders GROUP BY item ORDER BY item;
SELECT 'colocated' AS how, count(*) AS n, count(town) AS known FROM orders LEFT JOIN buyers USING (buyer)
UNION ALL SELECT 'by bucket', count(*), sum(price) FROM buyers b JOIN orders o ON b.buyer = o.id
UNION ALL SELECT 'broadcast', count(*), sum(price) FROM orders o JOIN [broadcast] buyers b ON o.id % 1000 = b.buyer
UNION ALL SELECT 'shuffled', count(*), count(town) FROM orders o FULL JOIN [shuffle] buyers b ON o.id = b.buyer + 49500
UNION ALL SELECT 'bitmap', count(*), sum(id) FROM orders
          WHERE bitmap_contains((SELECT bitmap_union(to_bitmap(buyer)) FROM buyers), id)
UNION ALL SELECT 'one window', max(r), sum(r) FROM (SELECT rank() OVER (ORDER BY price) AS r FROM orders) ranks
ORDER BY how;

CREATE TABLE words (word VARCHAR(9) COLLATE utf8mb4_0900_ai_ci);
INSERT INTO words VALUES ('é'), ('E'), ('x');
SELECT count(DISTINCT word) AS n, sum(word = 'e') AS es FROM words;

ALTER TABLE orders ADD PARTITION top VALUES LESS THAN (90000);
ALTER TABLE orders ADD COLUMN note VARCHAR(9) DEFAULT 'none';
ALTER TABLE orders DROP ROLLUP by_item;
DROP MATERIALIZED VIEW dear ON orders;
TRUNCATE TABLE orders PARTITION (low);
INSERT OVERWRITE TABLE orders PARTITION (top) VALUES (70000, 1, 'last', 1.5, DEFAULT);
ADMIN COMPACT TABLE orders;
RENAME TABLE buyers TO people;
CREATE TABLE twin LIKE people;
DROP TABLE people;
RECOVER TABLE people;
SELECT count(*) AS n, max(note) AS note, sum(price) AS s FROM orders;

DESC orders ALL;
SHOW TABLES;
SHOW FULL COLUMNS FROM people;
SHOW VARIABLES LIKE 'parallel_pipe%';
