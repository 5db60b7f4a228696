-- Starts Flink's SQL client in Mullion's dialect: sql-client.sh -i init.sql
-- On a cluster, the warehouse must be a path that every node can reach.
CREATE CATALOG mullion WITH ('type' = 'mullion', 'warehouse' = 'warehouse');
USE CATALOG mullion;
SET 'execution.runtime-mode' = 'batch';
SET 'table.dml-sync' = 'true';
SET 'sql-client.execution.result-mode' = 'tableau';
SET 'table.display.max-column-width' = '1000';
SET 'mullion.dialect' = 'mullion';
