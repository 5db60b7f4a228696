-- A tour of Mullion:  ./mullion sql -f sql/examples/tour.sql
-- It works in a database of its own, which it makes anew each time.

DROP DATABASE IF EXISTS mullion_tour;
CREATE DATABASE mullion_tour;
USE mullion_tour;

-- 1. Tables, in Doris's words or in MySQL's.

CREATE TABLE sales (
  day    DATE          NOT NULL,
  shop   VARCHAR(20)   NOT NULL,
  amount DECIMAL(8,2)  NULL COMMENT 'NULL when the till was down'
)
DUPLICATE KEY (day, shop)
DISTRIBUTED BY HASH (shop) BUCKETS 4;

CREATE TABLE shops (
  name VARCHAR(20) NOT NULL,
  city VARCHAR(20) DEFAULT 'Lisbon'
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;

INSERT INTO shops VALUES ('Harbour', DEFAULT), ('Hilltop', DEFAULT), ('Station', 'Porto');

INSERT INTO sales VALUES
  ('2031-03-01', 'Harbour', 120), ('2031-03-02', 'Harbour', 80),   ('2031-03-05', 'Harbour', 160),
  ('2031-03-01', 'Hilltop', 45),  ('2031-03-02', 'Hilltop', NULL), ('2031-03-03', 'Hilltop', 75.50),
  ('2031-03-02', 'Station', 200), ('2031-03-03', 'Station', 200),  ('2031-03-04', 'Station', 90);

DESC sales;

-- 2. Queries, with MySQL's habits.

SELECT city, count(*) AS days, sum(amount) AS 'total'
FROM sales JOIN shops ON shop = name
WHERE day >= "2031-03-02"
GROUP BY 1
ORDER BY total DESC;

-- 3. Windows. Each shop's best days, ties included:

SELECT shop, day, amount
FROM sales
QUALIFY rank() OVER (PARTITION BY shop ORDER BY amount DESC) = 1
ORDER BY shop, day;

-- A running total, the last known amount, and an average over three calendar days:

SELECT shop, day, amount,
       sum(amount) OVER w                AS so_far,
       lag(amount) IGNORE NULLS OVER w   AS previous,
       avg(amount) OVER (w RANGE BETWEEN INTERVAL 2 DAY PRECEDING AND CURRENT ROW) AS three_days
FROM sales
WINDOW w AS (PARTITION BY shop ORDER BY day)
ORDER BY shop, day;

-- 4. Views, and tables made by a query.

CREATE VIEW shares AS
SELECT shop, round(100 * sum(amount) / sum(sum(amount)) OVER (), 1) AS percent
FROM sales
GROUP BY shop;

SELECT * FROM shares ORDER BY percent DESC;

CREATE TABLE readings AS
SELECT number AS id, number % 1000 AS sensor, number * 7919 % 10007 AS level
FROM numbers("number" = "100000");

SELECT max(jump) AS largest_jump
FROM (SELECT level - lag(level) OVER (PARTITION BY sensor ORDER BY id) AS jump FROM readings) steps;

-- 5. How a window runs: every worker scans, then sorts and ranks its share of the partitions.

SET parallel_pipeline_task_num = 4;

EXPLAIN SELECT sensor, row_number() OVER (PARTITION BY sensor ORDER BY level DESC) FROM readings;

-- 6. A table that merges rows as they arrive, with distinct visitors in a bitmap and a rollup.

CREATE TABLE visits (
  day      DATE NOT NULL,
  page     VARCHAR(20),
  hits     BIGINT SUM,
  visitors BITMAP BITMAP_UNION
)
AGGREGATE KEY (day, page)
PARTITION BY RANGE (day) (FROM ('2031-03-01') TO ('2031-05-01') INTERVAL 1 MONTH)
DISTRIBUTED BY HASH (page) BUCKETS 4
ROLLUP (by_page (page, hits, visitors));

INSERT INTO visits VALUES
  ('2031-03-30', 'home', 1, to_bitmap(7)), ('2031-03-30', 'home', 1, to_bitmap(8)),
  ('2031-04-02', 'home', 1, to_bitmap(7)), ('2031-04-02', 'cart', 1, to_bitmap(7));

SELECT page, sum(hits), count(DISTINCT visitors) FROM visits GROUP BY page ORDER BY page;

-- A dropped partition waits in the recycle bin.

ALTER TABLE visits DROP PARTITION p_203103;
RECOVER PARTITION p_203103 FROM visits;

-- 7. Queries use a materialized view by themselves, and every change keeps it right.

CREATE MATERIALIZED VIEW peaks AS SELECT sensor, max(level) FROM readings GROUP BY sensor;

DELETE FROM readings WHERE level > 10000;

EXPLAIN SELECT max(level) FROM readings WHERE sensor < 10;

-- 8. A table with one row for each key.

CREATE TABLE stock (item VARCHAR(20), pieces INT) UNIQUE KEY (item);
INSERT INTO stock VALUES ('tea', 5), ('jam', 2);
INSERT INTO stock VALUES ('tea', 9);
UPDATE stock SET pieces = pieces - 1 WHERE item = 'jam';

SELECT * FROM stock ORDER BY item;
