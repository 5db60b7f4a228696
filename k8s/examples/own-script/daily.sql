CREATE TABLE IF NOT EXISTS sales (day DATE, shop VARCHAR(20), amount DECIMAL(8,2));

CREATE TABLE IF NOT EXISTS daily_sales (day DATE, shop VARCHAR(20), total DECIMAL(12,2))
UNIQUE KEY (day, shop);

INSERT INTO daily_sales
SELECT day, shop, sum(amount) FROM sales WHERE day = '${day}' GROUP BY day, shop;
