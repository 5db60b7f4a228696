CREATE TABLE orders (id BIGINT, day DATE, amount DECIMAL(8, 2));
CREATE TABLE visits (day DATE, page VARCHAR(40), users BITMAP BITMAP_UNION);
