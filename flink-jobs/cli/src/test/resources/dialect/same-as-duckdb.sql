-- One query on each line. Mullion and DuckDB must return the same rows, in any order.
-- Scalar subqueries.
SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k) FROM a
SELECT id, (SELECT count(*) + 1 FROM b WHERE b.k = a.k) FROM a
SELECT id, (SELECT coalesce(sum(v), -1) FROM b WHERE b.k = a.k) FROM a
SELECT id FROM a WHERE (SELECT count(*) FROM b WHERE b.k = a.k) = 0
SELECT id FROM a WHERE v > (SELECT avg(v) FROM b WHERE b.k = a.k)
SELECT id, (SELECT sum(v) FROM b WHERE b.k < a.k) FROM a
SELECT id, (SELECT count(*) FROM b WHERE b.v > a.v AND b.s = a.s) FROM a
SELECT id, (SELECT count(*) FROM b WHERE a.k IS NULL OR b.k = a.k) FROM a
SELECT id, (SELECT v FROM b WHERE b.id = a.id + 3) FROM a
SELECT id, (SELECT a.v + b.v FROM b WHERE b.id = a.id) FROM a
SELECT id, (SELECT v FROM b WHERE b.k = a.k ORDER BY id DESC LIMIT 1) FROM a
SELECT id, (SELECT max(v) FROM b WHERE b.k = a.k), (SELECT min(v) FROM b WHERE b.s = a.s) FROM a
SELECT id, v - (SELECT max(v) FROM b), (SELECT v FROM b WHERE id < 0) FROM a
SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k GROUP BY b.k) FROM a
SELECT id, (SELECT a.v + 1) FROM a
SELECT k, count(*), (SELECT count(*) FROM b WHERE b.k = a.k) FROM a GROUP BY k
SELECT k, sum(v) FROM a GROUP BY k HAVING sum(v) > (SELECT sum(v) FROM b WHERE b.k = a.k)
SELECT sum((SELECT count(*) FROM b WHERE b.k = a.k)) FROM a
SELECT id FROM a ORDER BY (SELECT count(*) FROM b WHERE b.k = a.k), id LIMIT 5
SELECT x.id, (SELECT count(*) FROM b WHERE b.k = x.k AND b.s = y.s) FROM a x JOIN a y ON x.id = y.id + 1
SELECT id, (SELECT count(*) FROM b WHERE b.k = q.j) FROM (SELECT id, k + 1 AS j FROM a WHERE id > 3) q
SELECT id, (SELECT max(r) FROM (SELECT rank() OVER (ORDER BY v NULLS FIRST) AS r FROM b WHERE b.k >= a.k) q) FROM a
SELECT id, (SELECT count(*) FROM (SELECT id FROM b WHERE k = a.k) x FULL JOIN (SELECT id FROM b WHERE v > a.v) y ON x.id = y.id) FROM a
SELECT id, (SELECT count(c.id) FROM b LEFT JOIN b c ON c.id = b.id + 1 AND c.k = a.k) FROM a
SELECT id, (SELECT sum((SELECT count(*) FROM b c WHERE c.k = b.k AND c.v < a.v)) FROM b WHERE b.s = a.s) FROM a
SELECT (SELECT count(*) FROM b WHERE b.k = a.k) AS n, count(*) FROM a GROUP BY n
SELECT id, sum(v) OVER (ORDER BY (SELECT max(v) FROM b WHERE b.k = a.k) NULLS FIRST, id) FROM a
-- EXISTS and IN.
SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v <> a.v)
SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k > a.k)
SELECT id FROM a WHERE v > 5 OR EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v > 5)
SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k OR b.v = a.v + 7)
SELECT id FROM a WHERE EXISTS (SELECT max(v) FROM b WHERE b.k = a.k)
SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k LIMIT 1)
SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k GROUP BY s HAVING count(*) > 1)
SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND EXISTS (SELECT 1 FROM b c WHERE c.id = b.id + 1 AND c.s = a.s))
SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.v UNION ALL SELECT 1 FROM b WHERE b.id = a.id + 15)
SELECT id, EXISTS (SELECT 1 FROM b WHERE b.k = a.k), NOT EXISTS (SELECT 1 FROM b WHERE id < 0) FROM a
SELECT id, EXISTS (SELECT 1 FROM b WHERE a.k IS NULL OR b.v > a.k + 6) FROM a
SELECT id FROM a WHERE k IN (SELECT k FROM b)
SELECT id FROM a WHERE k NOT IN (SELECT k FROM b)
SELECT id FROM a WHERE k NOT IN (SELECT k FROM b WHERE k IS NOT NULL)
SELECT id FROM a WHERE k NOT IN (SELECT k FROM b WHERE id < 0)
SELECT id FROM a WHERE v NOT IN (SELECT v FROM b WHERE b.k = a.k)
SELECT id FROM a WHERE v IN (SELECT max(v) FROM b WHERE b.k = a.k)
SELECT id FROM a WHERE id = 1 OR k NOT IN (SELECT v FROM b WHERE v > 3)
SELECT id, k IN (SELECT k FROM b), k NOT IN (SELECT k FROM b WHERE k > 1), k IN (SELECT k FROM b WHERE id < 0) FROM a
SELECT id, v IN (SELECT v FROM b WHERE b.k = a.k) FROM a
SELECT 3 IN (SELECT k FROM b), 99 IN (SELECT k FROM b), 99 IN (SELECT id FROM b)
SELECT id FROM a WHERE id IN (SELECT id FROM b ORDER BY id DESC LIMIT 3)
SELECT id FROM a WHERE (k, s) IN (SELECT k, s FROM b)
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND b.v IN (SELECT v FROM a)
SELECT a.id, b.id FROM a JOIN b ON a.k = b.k AND b.id = (SELECT max(id) FROM b c WHERE c.k = a.k)
SELECT k, count(*) FROM a GROUP BY k HAVING count(*) IN (SELECT k FROM b) OR max(v) NOT IN (SELECT id FROM b)
SELECT id FROM a WHERE id NOT IN (SELECT id + 5 FROM b) AND (SELECT max(v) FROM b WHERE b.k = a.k) IN (SELECT v FROM b)
SELECT a.id, b.id FROM a FULL JOIN b ON a.k = b.k AND a.v < (SELECT max(v) FROM b) AND EXISTS (SELECT 1 FROM a c WHERE c.v = b.v)
-- ANY and ALL.
SELECT id, v > ALL (SELECT v FROM b WHERE v < 4), v < ANY (SELECT v FROM b), v >= ALL (SELECT v FROM b WHERE id < 0) FROM a
SELECT id, k <> ANY (SELECT k FROM b WHERE k = 2), k = ALL (SELECT k FROM b WHERE k < 3), k <> ALL (SELECT k FROM b) FROM a
SELECT id FROM a WHERE v >= ALL (SELECT v FROM b WHERE b.k = a.k)
-- LATERAL.
SELECT a.id, n FROM a, LATERAL (SELECT count(*) AS n FROM b WHERE b.k = a.k) l
SELECT a.id, l.id FROM a, LATERAL (SELECT id FROM b WHERE b.k = a.k ORDER BY id LIMIT 2) l
SELECT a.id, l.v FROM a LEFT JOIN LATERAL (SELECT v FROM b WHERE b.k = a.k AND b.v > a.v) l ON true
-- Joins, sets and groups.
SELECT k, a.id, b.v FROM a JOIN b USING (k) JOIN (SELECT DISTINCT k FROM a) c USING (k)
SELECT k, a.id, b.id FROM a FULL JOIN b USING (k)
SELECT k, s, v FROM (SELECT k, s FROM a) x NATURAL RIGHT JOIN b
SELECT a.id, b.id FROM a FULL JOIN b ON a.k < b.k AND a.id = 3
SELECT a.id, b.id FROM a JOIN b ON a.k IS NOT DISTINCT FROM b.k AND a.s = b.s
SELECT k FROM a EXCEPT ALL SELECT k FROM b
SELECT k, s FROM a INTERSECT ALL SELECT k, s FROM b
SELECT k FROM a EXCEPT SELECT v FROM b INTERSECT SELECT k FROM b
(SELECT id FROM a ORDER BY id LIMIT 2) UNION ALL (SELECT id FROM b ORDER BY id DESC LIMIT 2 OFFSET 1)
SELECT k, s, count(*), sum(v), grouping(k, s) FROM a GROUP BY CUBE (k, s)
SELECT k + 1, count(DISTINCT v), sum(DISTINCT v), avg(v) FROM a GROUP BY ROLLUP (k + 1)
SELECT k, sum(k), max(k), count(k) FROM a GROUP BY ROLLUP (k)
SELECT count(*), sum(v), avg(v), min(s), stddev_pop(v), var_samp(v) FROM a WHERE id < 0
SELECT k, stddev_samp(v), var_pop(v), var_pop(DISTINCT v), count(DISTINCT s), sum(v) FILTER (WHERE id > 9) FROM a GROUP BY k
SELECT 1, count(*) FROM a WHERE id < 0 GROUP BY 1
-- Three-valued logic and filters that are pushed down.
SELECT id FROM a WHERE NOT (k > 1.5 AND k < 4) OR k IN (2.0, 3.5)
SELECT id, k IN (1, NULL), k NOT IN (1, 2), k BETWEEN v AND 4, (k > 2) IS NOT TRUE FROM a
SELECT id FROM a WHERE v / k > 1.2 AND v % k <> 0 AND k <> 0
SELECT id FROM a WHERE s > 'a' AND s <> 'b ' AND s NOT LIKE '%c' AND length(s) < 3
SELECT id FROM a WHERE s IN ('a', 'bb', 'é') OR k > 3000000000
