CREATE TABLE sales (day DATE, shop INT, amount INT);
INSERT INTO sales VALUES ('2031-03-01', 1, 20), ('2031-03-02', 1, 5);
CREATE TABLE totals (shop INT, amount BIGINT);
