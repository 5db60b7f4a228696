-- Wrote the warehouse beside this file. Each statement ends a line.
-- A thousand years, so that the recycle bin keeps what it has.
ADMIN SET FRONTEND CONFIG ("catalog_trash_expire_second" = "31557600000", "disable_auto_compaction" = "true");
CREATE DATABASE shop PROPERTIES ("replication_allocation" = "tag.location.default: 1");
USE shop;

-- Every column type, at its limits, with no key and random buckets.
CREATE TABLE types (
  id INT NOT NULL COMMENT 'the row', flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, natural_number INT UNSIGNED,
  single FLOAT, twice DOUBLE, narrow DECIMAL(9, 2), wide DECIMAL(38, 10), day DATE, moment DATETIME(6), hour_of_day TIME(3),
  fixed CHAR(3), word VARCHAR(20) COLLATE utf8mb4_0900_ai_ci DEFAULT 'none', text_value STRING, bytes VARBINARY(4), large BLOB
) COMMENT 'Größen';
INSERT INTO types WITH LABEL first_load VALUES
  (1, false, -128, -32768, -9223372036854775808, 0, -1.5, -1.25e300, -9999999.99, -9999999999999999999999999999.9999999999,
   '0000-01-01', '1969-12-31 23:59:59.999999', '00:00:00', 'a', 'Zoë', '', x'', x'00'),
  (2, true, 127, 32767, 9223372036854775807, 4294967295, 0.25, 0.1, 0.01, 1234567890123456789012345678.0123456789,
   '9999-12-31', '2031-02-03 04:05:06.000007', '23:59:59.999', 'abc', '北京', 'it''s 🙂', x'00FF10', x'CAFE');
INSERT INTO types WITH LABEL second_load (id) VALUES (3);

-- DUPLICATE, RANGE, a rollup, both kinds of view, and a partition in the recycle bin.
CREATE TABLE sales (day DATE NOT NULL, shop INT, buyer BIGINT, amount DECIMAL(9, 2), note VARCHAR(10))
DUPLICATE KEY (day, shop)
PARTITION BY RANGE (day) (
  PARTITION old VALUES LESS THAN ('2031-01-01'),
  PARTITION recent VALUES [('2031-01-01'), ('2032-01-01')))
DISTRIBUTED BY HASH (shop) BUCKETS 2
ROLLUP (by_buyer (buyer, amount))
PROPERTIES ("colocate_with" = "shops");
INSERT INTO sales VALUES ('2030-05-05', 1, 7, 1.00, 'gone'), ('2031-01-01', 1, 7, 10.50, 'a'),
  ('2031-01-01', 1, 7, 10.50, 'a'), ('2031-06-01', 2, 8, 20.25, 'b'), ('2031-06-02', 1, 9, 0.25, 'wrong');
CREATE MATERIALIZED VIEW per_shop AS
  SELECT shop, year(day) AS y, sum(amount), count(*), min(buyer), max(buyer), bitmap_union(to_bitmap(buyer)), hll_union(hll_hash(buyer))
  FROM sales GROUP BY shop, year(day);
CREATE MATERIALIZED VIEW large_sales AS SELECT amount, shop FROM sales WHERE amount > 15 ORDER BY amount;
DELETE FROM sales WHERE note = 'wrong';
ALTER TABLE sales DROP COLUMN note, ADD COLUMN channel VARCHAR(10) DEFAULT 'store';
ALTER TABLE sales DROP PARTITION old;

-- AGGREGATE, LIST, every aggregation word, and a sum that needs its carry. Nothing is compacted.
CREATE TABLE visits (
  country VARCHAR(2), shop INT, hits BIGINT SUM, spent DECIMAL(18, 2) SUM, seconds DOUBLE SUM, first_day DATE MIN,
  best INT MAX, latest VARCHAR(9) REPLACE, known VARCHAR(9) REPLACE_IF_NOT_NULL, users BITMAP BITMAP_UNION, sketch HLL HLL_UNION)
AGGREGATE KEY (country, shop)
PARTITION BY LIST (country) (PARTITION north VALUES IN ('no', NULL), PARTITION elsewhere)
DISTRIBUTED BY HASH (shop) BUCKETS 2
ROLLUP (by_country (country, hits, users))
PROPERTIES ("colocate_with" = "shops");
INSERT INTO visits VALUES
  ('no', 1, 5, 9999999999999999.99, 0.5, '2031-01-02', 3, 'x', 'x', bitmap_from_string('1,2'), hll_hash(1)),
  ('no', 1, 1, 9999999999999999.99, 0.25, '2031-01-03', 4, 'y', 'y', to_bitmap(5000000000), hll_hash(2)),
  ('pt', 1, 7, 1.50, 1, '2031-02-01', 1, 'z', NULL, to_bitmap(3), hll_hash(3));
INSERT INTO visits VALUES ('no', 1, 10, 0.02, 1, '2031-01-01', 2, NULL, NULL, to_bitmap(2), hll_hash(2));

-- UNIQUE with a sequence column and tombstones, in AUTO partitions. The first two loads are compacted.
CREATE TABLE orders (id BIGINT NOT NULL, day DATE NOT NULL, version INT, state VARCHAR(9))
UNIQUE KEY (id, day)
AUTO PARTITION BY RANGE (date_trunc(day, 'year')) ()
DISTRIBUTED BY HASH (id) BUCKETS 1
PROPERTIES ("function_column.sequence_col" = "version");
INSERT INTO orders VALUES (1, '2031-01-01', 5, 'new'), (2, '2031-01-01', 5, 'new'), (3, '2032-01-01', 5, 'new');
DELETE FROM orders WHERE id = 2;
ADMIN COMPACT TABLE orders;
INSERT INTO orders VALUES (1, '2031-01-01', 4, 'stale'), (3, '2032-01-01', 5, 'paid'), (4, '2031-01-01', 1, 'new');

-- AUTO LIST, and dynamic partitions that never expire.
CREATE TABLE tags (tag VARCHAR(9) NOT NULL, n INT) AUTO PARTITION BY LIST (tag) () DISTRIBUTED BY RANDOM BUCKETS 1;
INSERT INTO tags VALUES ('a/b', 1);
CREATE TABLE daily (day DATE NOT NULL, n INT)
PARTITION BY RANGE (day) (PARTITION past VALUES LESS THAN ('2001-01-01'))
DISTRIBUTED BY RANDOM BUCKETS 1
PROPERTIES ("dynamic_partition.time_unit" = "DAY", "dynamic_partition.end" = "1",
  "dynamic_partition.prefix" = "p", "dynamic_partition.time_zone" = "UTC");
INSERT INTO daily VALUES ('2000-02-29', 1);

-- The rest of the catalog.
CREATE VIEW totals AS SELECT shop, sum(amount) AS total FROM sales GROUP BY shop;
CREATE TABLE generated_rows (n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '3', 'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '3');
CREATE TABLE dropped (n INT);
INSERT INTO dropped VALUES (42);
DROP TABLE dropped;
CREATE DATABASE closed;
CREATE VIEW closed.answer AS SELECT 42 AS n;
DROP DATABASE closed;
CREATE USER 'ann'@'10.0.%' IDENTIFIED BY 'an example';
GRANT SELECT ON shop.* TO 'ann'@'10.0.%';
GRANT INSERT ON shop.sales TO 'ann'@'10.0.%';

-- A streaming load, and a paused Routine Load that has read the messages 1, 2 and x.
CREATE TABLE fed (n INT) DISTRIBUTED BY RANDOM BUCKETS 1;
CREATE ROUTINE LOAD feed ON fed COLUMNS (n) PROPERTIES ("max_batch_interval" = "1", "max_error_number" = "5")
FROM KAFKA ("kafka_broker_list" = "${brokers}", "kafka_topic" = "feed", "property.kafka_default_offsets" = "OFFSET_BEGINNING");
PAUSE ROUTINE LOAD FOR feed;
SET 'execution.runtime-mode' = 'streaming', stream_follow = false;
INSERT INTO fed SELECT n + 10 FROM tags;
