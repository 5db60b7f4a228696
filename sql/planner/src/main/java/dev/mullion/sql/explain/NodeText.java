package dev.mullion.sql.explain;

import dev.mullion.connector.BlockTableSource;
import dev.mullion.connector.ScanDescription;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelDistribution;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.flink.table.planner.plan.nodes.calcite.Expand;
import org.apache.flink.table.planner.plan.nodes.physical.FlinkPhysicalRel;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalCorrelateBase;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalGroupAggregateBase;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalHashAggregateBase;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalRank;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalCorrelateBase;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalMiniBatchAssigner;
import org.apache.flink.table.planner.plan.schema.TableSourceTable;

/** The words for each of Flink's nodes. */
final class NodeText {
    private final ShownNames names;
    private final Supplier<String> nextSlice;

    NodeText(ShownNames names, Supplier<String> nextSlice) {
        this.names = names;
        this.nextSlice = nextSlice;
    }

    /** Empty for a node that only picks or renames columns. */
    Optional<String> of(RelNode node) {
        return node instanceof Calc calc ? calc(calc) : Optional.of(line(node));
    }

    /** Flink's description, with the names of the columns that it reads. */
    private static String tableFunction(FlinkPhysicalRel node, ExpressionText input) {
        String call =
                node.getRelDetailedDescription()
                        .replaceFirst(".*?correlate=\\[table\\(\\$?(.*)\\)], select=.*", "$1");
        List<String> fields = node.getInput(0).getRowType().getFieldNames();
        return "Table function: "
                + Pattern.compile("\\$cor\\d+\\.([\\w$]+)")
                        .matcher(call)
                        .replaceAll(
                                field ->
                                        Matcher.quoteReplacement(
                                                fields.contains(field.group(1))
                                                        ? input.columns()
                                                                .get(fields.indexOf(field.group(1)))
                                                        : field.group(1)));
    }

    private String line(RelNode node) {
        ExpressionText input = names.over(node);
        if (node instanceof TableScan scan) {
            return scan(scan);
        } else if (node instanceof Exchange exchange) {
            return exchange(exchange.getDistribution(), input);
        } else if (node instanceof Join join) {
            return JoinText.of(join, input);
        } else if (node instanceof BatchPhysicalGroupAggregateBase aggregate) {
            return aggregate(aggregate, input);
        } else if (node instanceof StreamPhysicalGroupAggregate aggregate) {
            List<String> calls = names.calls(aggregate);
            String keys = input.names(IntStream.of(aggregate.grouping()).boxed().toList());
            return "Running aggregate"
                    + (calls.isEmpty() ? "" : ": " + String.join(", ", calls))
                    + (keys.isEmpty() ? "" : " (group by: " + keys + ")");
        } else if (node instanceof StreamPhysicalMiniBatchAssigner) {
            return "Bundle rows";
        } else if (node instanceof Sort sort) {
            return sort(sort, input);
        } else if (node instanceof BatchPhysicalRank rank) {
            return "Top ranks: %s (%s%s)"
                    .formatted(
                            input.order(rank.orderKey()),
                            rank.partitionKey().isEmpty()
                                    ? ""
                                    : "per: " + input.names(rank.partitionKey()) + "; ",
                            rank.rankRange());
        } else if (node instanceof Expand expand) {
            return "Expand to " + expand.projects().size() + " grouping sets";
        } else if (node instanceof BatchPhysicalCorrelateBase
                || node instanceof StreamPhysicalCorrelateBase) {
            return tableFunction((FlinkPhysicalRel) node, input);
        } else if (node instanceof Union) {
            return "Append";
        } else if (node instanceof Values) {
            return "Constant rows";
        }
        // Lookups, row patterns, time windows and runtime filters: Flink's words.
        return ((FlinkPhysicalRel) node)
                .getRelDetailedDescription()
                .replaceFirst("\\((.*)\\)$", ": $1");
    }

    private Optional<String> calc(Calc calc) {
        ExpressionText input = names.over(calc);
        RexProgram program = calc.getProgram();
        String computed =
                ShownNames.outputs(calc).stream()
                        .filter(output -> !ExpressionText.isColumn(output))
                        .map(input::text)
                        .distinct()
                        .collect(Collectors.joining(", "));
        if (program.getCondition() == null) {
            return computed.isEmpty() ? Optional.empty() : Optional.of("Compute: " + computed);
        }
        String filter = "Filter: " + input.text(program.expandLocalRef(program.getCondition()));
        return Optional.of(computed.isEmpty() ? filter : filter + "; compute: " + computed);
    }

    static Optional<ScanDescription> description(RelNode node) {
        TableSourceTable table =
                node instanceof TableScan scan
                        ? scan.getTable().unwrap(TableSourceTable.class)
                        : null;
        return table != null && table.tableSource() instanceof BlockTableSource source
                ? Optional.of(source.describe())
                : Optional.empty();
    }

    private static String scan(TableScan scan) {
        ScanDescription description = description(scan).orElse(null);
        if (description instanceof ScanDescription.Stored stored) {
            return "Parallel table scan on " + stored.text();
        }
        if (description instanceof ScanDescription.Function function) {
            return "Parallel scan of " + function.call();
        }
        return "Table scan on " + Objects.requireNonNullElse(ShownNames.table(scan), "a stream");
    }

    private String exchange(RelDistribution distribution, ExpressionText input) {
        String keys = input.names(distribution.getKeys());
        return switch (distribution.getType()) {
                    case SINGLETON -> "Gather (";
                    case BROADCAST_DISTRIBUTED -> "Broadcast (";
                    case HASH_DISTRIBUTED -> "Repartition (hash keys: " + keys + "; ";
                    case RANGE_DISTRIBUTED -> "Repartition (range keys: " + keys + "; ";
                    default -> "Repartition (round robin; ";
                }
                + nextSlice.get()
                + ")";
    }

    private String aggregate(BatchPhysicalGroupAggregateBase aggregate, ExpressionText input) {
        List<String> calls = names.calls(aggregate).stream().distinct().toList();
        String keys = input.names(IntStream.of(aggregate.grouping()).boxed().toList());
        String method = aggregate instanceof BatchPhysicalHashAggregateBase ? "hash" : "sorted";
        return (!aggregate.isFinal()
                        ? "Partial aggregate"
                        : aggregate.isMerge() ? "Final aggregate" : "Aggregate")
                + (calls.isEmpty() ? "" : ": " + String.join(", ", calls))
                + (keys.isEmpty() ? "" : " (" + method + " group by: " + keys + ")");
    }

    private static String sort(Sort sort, ExpressionText input) {
        String order = input.order(sort.getCollation());
        long offset = sort.offset == null ? 0 : count(sort.offset);
        if (sort.fetch == null && offset == 0) {
            return "Sort: " + order;
        }
        // Beneath the Gather, each worker keeps the rows that the offset will skip too.
        boolean last = PlanTree.onOneWorker(sort);
        String limit =
                sort.fetch == null
                        ? "all"
                        : last
                                ? String.valueOf(count(sort.fetch))
                                : count(sort.fetch) + offset + " per worker";
        String range = limit + (last && offset > 0 ? " after " + offset : "");
        return order.isEmpty() ? "Limit: " + range : "Sort: " + order + " (limit: " + range + ")";
    }

    private static long count(RexNode literal) {
        return Objects.requireNonNull(((RexLiteral) literal).getValueAs(Long.class));
    }
}
