CREATE TABLE orders AS SELECT * FROM local("file_path" = "orders.csv");
