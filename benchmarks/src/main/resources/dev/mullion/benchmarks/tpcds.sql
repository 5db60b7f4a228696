-- TPC-DS 12, share of class
SELECT i_item_id, i_item_desc, i_category, i_class, i_current_price,
  sum(ws_ext_sales_price) AS revenue,
  sum(ws_ext_sales_price) * 100 / sum(sum(ws_ext_sales_price)) OVER (PARTITION BY i_class) AS share
FROM web_sales, item, date_dim
WHERE ws_item_sk = i_item_sk AND ws_sold_date_sk = d_date_sk AND i_category IN ('Music', 'Shoes', 'Women')
  AND d_date BETWEEN DATE '2000-03-04' AND DATE '2000-03-04' + INTERVAL '30' DAY
GROUP BY i_item_id, i_item_desc, i_category, i_class, i_current_price
ORDER BY i_category, i_class, i_item_id, i_item_desc, revenue LIMIT 100;

-- TPC-DS 20, share of class
SELECT i_item_id, i_item_desc, i_category, i_class, i_current_price,
  sum(cs_ext_sales_price) AS revenue,
  sum(cs_ext_sales_price) * 100 / sum(sum(cs_ext_sales_price)) OVER (PARTITION BY i_class) AS share
FROM catalog_sales, item, date_dim
WHERE cs_item_sk = i_item_sk AND cs_sold_date_sk = d_date_sk AND i_category IN ('Books', 'Jewelry', 'Men')
  AND d_date BETWEEN DATE '2001-05-10' AND DATE '2001-05-10' + INTERVAL '30' DAY
GROUP BY i_item_id, i_item_desc, i_category, i_class, i_current_price
ORDER BY i_category, i_class, i_item_id, i_item_desc, revenue LIMIT 100;

-- TPC-DS 36, rank in a rollup
SELECT CAST(sum(ss_net_profit) AS DOUBLE) / sum(ss_ext_sales_price) AS margin, i_category, i_class,
  grouping(i_category) + grouping(i_class) AS tier,
  rank() OVER (
    PARTITION BY grouping(i_category) + grouping(i_class), CASE WHEN grouping(i_class) = 0 THEN i_category END
    ORDER BY CAST(sum(ss_net_profit) AS DOUBLE) / sum(ss_ext_sales_price)) AS place
FROM store_sales, date_dim, item, store
WHERE d_date_sk = ss_sold_date_sk AND i_item_sk = ss_item_sk AND s_store_sk = ss_store_sk
  AND d_year = 2000 AND s_state IN ('TN', 'SD', 'AL')
GROUP BY ROLLUP (i_category, i_class)
ORDER BY tier DESC, i_category, place, i_class LIMIT 100;

-- TPC-DS 44, best and worst
WITH profits AS (
  SELECT ss_item_sk AS product, avg(CAST(ss_net_profit AS DOUBLE)) AS profit
  FROM store_sales WHERE ss_store_sk = 2 GROUP BY ss_item_sk
  HAVING avg(CAST(ss_net_profit AS DOUBLE)) > 0.8 * (
    SELECT avg(CAST(ss_net_profit AS DOUBLE)) FROM store_sales
    WHERE ss_store_sk = 2 AND ss_addr_sk IS NULL GROUP BY ss_store_sk))
SELECT low.place, worst.i_product_name AS worst_name, best.i_product_name AS best_name
FROM (SELECT product, rank() OVER (ORDER BY profit) AS place FROM profits) low,
  (SELECT product, rank() OVER (ORDER BY profit DESC) AS place FROM profits) high,
  item worst, item best
WHERE low.place <= 10 AND high.place <= 10 AND low.place = high.place
  AND worst.i_item_sk = low.product AND best.i_item_sk = high.product
ORDER BY low.place, worst_name, best_name LIMIT 100;

-- TPC-DS 47, months around
WITH monthly AS (
  SELECT i_category, i_brand, s_store_name, s_company_name, d_year, d_moy, sum(ss_sales_price) AS total,
    avg(sum(ss_sales_price)) OVER (PARTITION BY i_category, i_brand, s_store_name, s_company_name, d_year) AS usual,
    rank() OVER (PARTITION BY i_category, i_brand, s_store_name, s_company_name ORDER BY d_year, d_moy) AS seq
  FROM item, store_sales, date_dim, store
  WHERE ss_item_sk = i_item_sk AND ss_sold_date_sk = d_date_sk AND ss_store_sk = s_store_sk
    AND (d_year = 2000 OR (d_year = 1999 AND d_moy = 12) OR (d_year = 2001 AND d_moy = 1))
  GROUP BY i_category, i_brand, s_store_name, s_company_name, d_year, d_moy)
SELECT m.i_category, m.i_brand, m.s_store_name, m.s_company_name, m.d_moy, m.usual, m.total,
  earlier.total AS total_before, later.total AS total_after
FROM monthly m, monthly earlier, monthly later
WHERE m.i_category = earlier.i_category AND m.i_brand = earlier.i_brand AND m.s_store_name = earlier.s_store_name AND m.s_company_name = earlier.s_company_name
  AND m.i_category = later.i_category AND m.i_brand = later.i_brand AND m.s_store_name = later.s_store_name AND m.s_company_name = later.s_company_name
  AND m.seq = earlier.seq + 1 AND m.seq = later.seq - 1 AND m.d_year = 2000
  AND CASE WHEN m.usual > 0 THEN abs(m.total - m.usual) / m.usual END > 0.1
ORDER BY m.total - m.usual, m.i_category, m.i_brand, m.s_store_name, m.s_company_name, m.d_moy LIMIT 100;

-- TPC-DS 49, return ratios
SELECT * FROM (
  SELECT 'web' AS channel, product, by_count,
    rank() OVER (ORDER BY by_count) AS count_place, rank() OVER (ORDER BY by_money) AS money_place
  FROM (
    SELECT ws_item_sk AS product,
      CAST(sum(coalesce(wr_return_quantity, 0)) AS DOUBLE) / sum(coalesce(ws_quantity, 0)) AS by_count,
      CAST(sum(coalesce(wr_return_amt, 0)) AS DOUBLE) / sum(coalesce(ws_net_paid, 0)) AS by_money
    FROM web_sales LEFT JOIN web_returns ON ws_order_number = wr_order_number AND ws_item_sk = wr_item_sk, date_dim
    WHERE ws_sold_date_sk = d_date_sk AND d_year = 2000 AND d_moy = 11
      AND wr_return_amt > 5000 AND ws_net_profit > 1 AND ws_net_paid > 0 AND ws_quantity > 0
    GROUP BY ws_item_sk) ratios
  UNION
  SELECT 'catalog' AS channel, product, by_count,
    rank() OVER (ORDER BY by_count) AS count_place, rank() OVER (ORDER BY by_money) AS money_place
  FROM (
    SELECT cs_item_sk AS product,
      CAST(sum(coalesce(cr_return_quantity, 0)) AS DOUBLE) / sum(coalesce(cs_quantity, 0)) AS by_count,
      CAST(sum(coalesce(cr_return_amount, 0)) AS DOUBLE) / sum(coalesce(cs_net_paid, 0)) AS by_money
    FROM catalog_sales LEFT JOIN catalog_returns ON cs_order_number = cr_order_number AND cs_item_sk = cr_item_sk, date_dim
    WHERE cs_sold_date_sk = d_date_sk AND d_year = 2000 AND d_moy = 11
      AND cr_return_amount > 5000 AND cs_net_profit > 1 AND cs_net_paid > 0 AND cs_quantity > 0
    GROUP BY cs_item_sk) ratios
  UNION
  SELECT 'store' AS channel, product, by_count,
    rank() OVER (ORDER BY by_count) AS count_place, rank() OVER (ORDER BY by_money) AS money_place
  FROM (
    SELECT ss_item_sk AS product,
      CAST(sum(coalesce(sr_return_quantity, 0)) AS DOUBLE) / sum(coalesce(ss_quantity, 0)) AS by_count,
      CAST(sum(coalesce(sr_return_amt, 0)) AS DOUBLE) / sum(coalesce(ss_net_paid, 0)) AS by_money
    FROM store_sales LEFT JOIN store_returns ON ss_ticket_number = sr_ticket_number AND ss_item_sk = sr_item_sk, date_dim
    WHERE ss_sold_date_sk = d_date_sk AND d_year = 2000 AND d_moy = 11
      AND sr_return_amt > 5000 AND ss_net_profit > 1 AND ss_net_paid > 0 AND ss_quantity > 0
    GROUP BY ss_item_sk) ratios) channels
WHERE count_place <= 10 OR money_place <= 10
ORDER BY channel, count_place, money_place, product LIMIT 100;

-- TPC-DS 51, running totals
WITH web AS (
  SELECT ws_item_sk AS product, d_date,
    sum(sum(ws_sales_price)) OVER (PARTITION BY ws_item_sk ORDER BY d_date ROWS UNBOUNDED PRECEDING) AS so_far
  FROM web_sales, date_dim
  WHERE ws_sold_date_sk = d_date_sk AND d_month_seq BETWEEN 1212 AND 1223 AND ws_item_sk IS NOT NULL
  GROUP BY ws_item_sk, d_date),
shop AS (
  SELECT ss_item_sk AS product, d_date,
    sum(sum(ss_sales_price)) OVER (PARTITION BY ss_item_sk ORDER BY d_date ROWS UNBOUNDED PRECEDING) AS so_far
  FROM store_sales, date_dim
  WHERE ss_sold_date_sk = d_date_sk AND d_month_seq BETWEEN 1212 AND 1223 AND ss_item_sk IS NOT NULL
  GROUP BY ss_item_sk, d_date)
SELECT * FROM (
  SELECT product, sold, on_web, in_shop,
    max(on_web) OVER (PARTITION BY product ORDER BY sold ROWS UNBOUNDED PRECEDING) AS web_total,
    max(in_shop) OVER (PARTITION BY product ORDER BY sold ROWS UNBOUNDED PRECEDING) AS shop_total
  FROM (
    SELECT coalesce(web.product, shop.product) AS product, coalesce(web.d_date, shop.d_date) AS sold,
      web.so_far AS on_web, shop.so_far AS in_shop
    FROM web FULL JOIN shop ON web.product = shop.product AND web.d_date = shop.d_date) paired) totals
WHERE web_total > shop_total
ORDER BY product, sold LIMIT 100;

-- TPC-DS 53, unusual quarters
SELECT * FROM (
  SELECT i_manufact_id, d_qoy, sum(ss_sales_price) AS total,
    avg(sum(ss_sales_price)) OVER (PARTITION BY i_manufact_id) AS usual
  FROM item, store_sales, date_dim, store
  WHERE ss_item_sk = i_item_sk AND ss_sold_date_sk = d_date_sk AND ss_store_sk = s_store_sk
    AND d_month_seq IN (1188, 1189, 1190, 1191, 1192, 1193, 1194, 1195, 1196, 1197, 1198, 1199)
    AND ((i_category IN ('Books', 'Children', 'Electronics') AND i_class IN ('personal', 'portable', 'reference', 'self-help'))
      OR (i_category IN ('Women', 'Music', 'Men') AND i_class IN ('accessories', 'classical', 'fragrances', 'pants')))
  GROUP BY i_manufact_id, d_qoy) periods
WHERE CASE WHEN usual > 0 THEN abs(total - usual) / usual END > 0.1
ORDER BY usual, total, i_manufact_id, d_qoy LIMIT 100;

-- TPC-DS 57, months around
WITH monthly AS (
  SELECT i_category, i_brand, cc_name, d_year, d_moy, sum(cs_sales_price) AS total,
    avg(sum(cs_sales_price)) OVER (PARTITION BY i_category, i_brand, cc_name, d_year) AS usual,
    rank() OVER (PARTITION BY i_category, i_brand, cc_name ORDER BY d_year, d_moy) AS seq
  FROM item, catalog_sales, date_dim, call_center
  WHERE cs_item_sk = i_item_sk AND cs_sold_date_sk = d_date_sk AND cs_call_center_sk = cc_call_center_sk
    AND (d_year = 2001 OR (d_year = 2000 AND d_moy = 12) OR (d_year = 2002 AND d_moy = 1))
  GROUP BY i_category, i_brand, cc_name, d_year, d_moy)
SELECT m.i_category, m.i_brand, m.cc_name, m.d_moy, m.usual, m.total,
  earlier.total AS total_before, later.total AS total_after
FROM monthly m, monthly earlier, monthly later
WHERE m.i_category = earlier.i_category AND m.i_brand = earlier.i_brand AND m.cc_name = earlier.cc_name
  AND m.i_category = later.i_category AND m.i_brand = later.i_brand AND m.cc_name = later.cc_name
  AND m.seq = earlier.seq + 1 AND m.seq = later.seq - 1 AND m.d_year = 2001
  AND CASE WHEN m.usual > 0 THEN abs(m.total - m.usual) / m.usual END > 0.1
ORDER BY m.total - m.usual, m.i_category, m.i_brand, m.cc_name, m.d_moy LIMIT 100;

-- TPC-DS 63, unusual months
SELECT * FROM (
  SELECT i_manager_id, d_moy, sum(ss_sales_price) AS total,
    avg(sum(ss_sales_price)) OVER (PARTITION BY i_manager_id) AS usual
  FROM item, store_sales, date_dim, store
  WHERE ss_item_sk = i_item_sk AND ss_sold_date_sk = d_date_sk AND ss_store_sk = s_store_sk
    AND d_month_seq IN (1212, 1213, 1214, 1215, 1216, 1217, 1218, 1219, 1220, 1221, 1222, 1223)
    AND ((i_category IN ('Books', 'Children', 'Electronics') AND i_class IN ('personal', 'portable', 'reference', 'self-help'))
      OR (i_category IN ('Women', 'Music', 'Men') AND i_class IN ('accessories', 'classical', 'fragrances', 'pants')))
  GROUP BY i_manager_id, d_moy) periods
WHERE CASE WHEN usual > 0 THEN abs(total - usual) / usual END > 0.1
ORDER BY i_manager_id, total, d_moy LIMIT 100;

-- TPC-DS 67, top of a rollup
SELECT * FROM (
  SELECT cells.*, rank() OVER (PARTITION BY i_category ORDER BY total DESC) AS place
  FROM (
    SELECT i_category, i_class, i_brand, i_product_name, d_year, d_qoy, d_moy, s_store_id,
      sum(coalesce(ss_sales_price * ss_quantity, 0)) AS total
    FROM store_sales, date_dim, store, item
    WHERE ss_sold_date_sk = d_date_sk AND ss_item_sk = i_item_sk AND ss_store_sk = s_store_sk
      AND d_month_seq BETWEEN 1212 AND 1223
    GROUP BY ROLLUP (i_category, i_class, i_brand, i_product_name, d_year, d_qoy, d_moy, s_store_id)) cells) ranked
WHERE place <= 100
ORDER BY i_category, i_class, i_brand, i_product_name, d_year, d_qoy, d_moy, s_store_id, total LIMIT 100;

-- TPC-DS 70, rank in a rollup
SELECT sum(ss_net_profit) AS total, s_state, s_county, grouping(s_state) + grouping(s_county) AS tier,
  rank() OVER (
    PARTITION BY grouping(s_state) + grouping(s_county), CASE WHEN grouping(s_county) = 0 THEN s_state END
    ORDER BY sum(ss_net_profit) DESC) AS place
FROM store_sales, date_dim, store
WHERE d_date_sk = ss_sold_date_sk AND s_store_sk = ss_store_sk AND d_month_seq BETWEEN 1188 AND 1199
  AND s_state IN (
    SELECT s_state FROM (
      SELECT s_state, rank() OVER (ORDER BY sum(ss_net_profit) DESC) AS place
      FROM store_sales, store, date_dim
      WHERE d_date_sk = ss_sold_date_sk AND s_store_sk = ss_store_sk AND d_month_seq BETWEEN 1188 AND 1199
      GROUP BY s_state) states
    WHERE place <= 5)
GROUP BY ROLLUP (s_state, s_county)
ORDER BY tier DESC, s_state, place, s_county LIMIT 100;

-- TPC-DS 86, rank in a rollup
SELECT sum(ws_net_paid) AS total, i_category, i_class, grouping(i_category) + grouping(i_class) AS tier,
  rank() OVER (
    PARTITION BY grouping(i_category) + grouping(i_class), CASE WHEN grouping(i_class) = 0 THEN i_category END
    ORDER BY sum(ws_net_paid) DESC) AS place
FROM web_sales, date_dim, item
WHERE d_date_sk = ws_sold_date_sk AND i_item_sk = ws_item_sk AND d_month_seq BETWEEN 1212 AND 1223
GROUP BY ROLLUP (i_category, i_class)
ORDER BY tier DESC, i_category, place, i_class LIMIT 100;

-- TPC-DS 89, unusual months
SELECT * FROM (
  SELECT i_category, i_class, i_brand, s_store_name, s_company_name, d_moy, sum(ss_sales_price) AS total,
    avg(sum(ss_sales_price)) OVER (PARTITION BY i_category, i_brand, s_store_name, s_company_name) AS usual
  FROM item, store_sales, date_dim, store
  WHERE ss_item_sk = i_item_sk AND ss_sold_date_sk = d_date_sk AND ss_store_sk = s_store_sk AND d_year = 2001
    AND ((i_category IN ('Home', 'Books', 'Sports') AND i_class IN ('bedding', 'history', 'golf'))
      OR (i_category IN ('Shoes', 'Jewelry', 'Music') AND i_class IN ('athletic', 'rings', 'rock')))
  GROUP BY i_category, i_class, i_brand, s_store_name, s_company_name, d_moy) months_sold
WHERE CASE WHEN usual <> 0 THEN abs(total - usual) / usual END > 0.1
ORDER BY total - usual, i_category, i_class, i_brand, s_store_name, s_company_name, d_moy LIMIT 100;

-- TPC-DS 98, share of class
SELECT i_item_id, i_item_desc, i_category, i_class, i_current_price,
  sum(ss_ext_sales_price) AS revenue,
  sum(ss_ext_sales_price) * 100 / sum(sum(ss_ext_sales_price)) OVER (PARTITION BY i_class) AS share
FROM store_sales, item, date_dim
WHERE ss_item_sk = i_item_sk AND ss_sold_date_sk = d_date_sk AND i_category IN ('Children', 'Home', 'Sports')
  AND d_date BETWEEN DATE '2002-01-15' AND DATE '2002-01-15' + INTERVAL '30' DAY
GROUP BY i_item_id, i_item_desc, i_category, i_class, i_current_price
ORDER BY i_category, i_class, i_item_id, i_item_desc, revenue;
