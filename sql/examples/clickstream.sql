-- Clicks from Kafka, counted exactly once by day, page and country, with the visitors as bitmaps.
--
--   flink run flink/mullion-job.jar --warehouse /shared/warehouse -f examples/clickstream.sql \
--       --param brokers=HOST:PORT --param topic=clicks --run-id clickstream
--
-- A message:  {"ts": "2031-03-01 09:30:00", "user_id": 17, "page": "/cart", "country": "NO"}
--
-- While it runs, any session can ask, and the rollup answers:
--
--   SELECT day, country, sum(views), count(DISTINCT visitors) FROM page_views GROUP BY 1, 2;

-- One partition a day. They are made three days ahead, and dropped after thirty.
CREATE TABLE IF NOT EXISTS page_views (
    day DATE NOT NULL,
    page VARCHAR(200) NOT NULL,
    country VARCHAR(2),
    views BIGINT SUM,
    visitors BITMAP BITMAP_UNION
)
AGGREGATE KEY (day, page, country)
PARTITION BY RANGE (day) ()
DISTRIBUTED BY HASH (page) BUCKETS 4
ROLLUP (by_country (day, country, views, visitors))
PROPERTIES (
    'dynamic_partition.enable' = 'true',
    'dynamic_partition.time_unit' = 'DAY',
    'dynamic_partition.prefix' = 'p',
    'dynamic_partition.start' = '-30',
    'dynamic_partition.end' = '3',
    'dynamic_partition.create_history_partition' = 'true'
);

CREATE TEMPORARY TABLE clicks (ts TIMESTAMP(3), user_id BIGINT, page STRING, country STRING) WITH (
    'connector' = 'kafka',
    'properties.bootstrap.servers' = '${brokers}',
    'topic' = '${topic}',
    'scan.startup.mode' = 'earliest-offset',
    'format' = 'json'
);

SET 'execution.runtime-mode' = 'streaming';

-- A click that does not fit, such as one older than every partition, is listed in the warehouse's
-- folder "skipped". It would otherwise stop the stream.
SET enable_insert_strict = false;

INSERT INTO page_views
SELECT date(ts), page, country, 1, to_bitmap(user_id) FROM clicks;
