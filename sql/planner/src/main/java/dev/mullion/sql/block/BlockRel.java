package dev.mullion.sql.block;

import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalRel;

/**
 * A physical node that becomes a {@link BlockExecNode}. It takes its inputs as blocks, and so
 * counts their rows for EXPLAIN ANALYZE itself, under the step {@code "" + input.getId()}.
 */
public interface BlockRel extends BatchPhysicalRel {}
