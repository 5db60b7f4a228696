package dev.mullion.sql.dialect;

import dev.mullion.sql.function.Calls;
import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.flink.calcite.shaded.com.google.common.collect.Lists;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/**
 * Cuts each long expression into parts that are compiled one by one. The time that Flink takes to
 * simplify an expression, and to generate and split its code, grows with the square of its size or
 * faster.
 */
public final class LongExpressions extends RelHomogeneousShuttle {
    public static final ConfigOption<Integer> LARGEST_WHOLE =
            ConfigOptions.key("mullion.expression.largest-whole")
                    .intType()
                    .defaultValue(400)
                    .withDescription(
                            "An expression of more operators and operands is compiled in parts, which the optimizer does not see into.");

    /** So many terms of a chain are left to the optimizer, or are called from one part. */
    private static final int FEW_TERMS = 16;

    /** Keeps a part's method small enough for the JIT. */
    private static final int NODES_PER_PART = 100;

    private final Calls calls;
    private final PartCompiler parts;
    private final int largestWhole;

    public LongExpressions(RelOptCluster cluster) {
        calls = new Calls(cluster);
        parts = new PartCompiler(calls);
        largestWhole = calls.session().getTableConfig().get(LARGEST_WHOLE);
    }

    @Override
    public RelNode visit(RelNode node) {
        return super.visit(node).accept(new Cutter());
    }

    private final class Cutter extends RexShuttle {
        @Override
        public RexNode visitCall(RexCall call) {
            if (call.nodeCount() <= largestWhole) {
                return call;
            }
            if (call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) {
                return Plans.declared(calls.builder, chain(call), call.getType());
            }
            RexCall cut = (RexCall) super.visitCall(call);
            if (cut.nodeCount() <= largestWhole || !PartCompiler.canCompile(cut)) {
                return cut;
            }
            if (cut.isA(SqlKind.CASE)) {
                return choice(cut);
            }
            // Functions and rules look at their operands, so only nested calls are hidden.
            return cut.clone(
                    cut.getType(),
                    cut.getOperands().stream()
                            .map(each -> each.nodeCount() > NODES_PER_PART ? parts.of(each) : each)
                            .toList());
        }

        private RexNode chain(RexCall chain) {
            List<RexNode> flat =
                    chain.isA(SqlKind.AND)
                            ? RexUtil.flattenAnd(List.of(chain))
                            : RexUtil.flattenOr(List.of(chain));
            List<RexNode> terms = new ArrayList<>();
            List<RexNode> hidden = new ArrayList<>();
            for (RexNode term :
                    new SpeltOutInLists(calls).gather(chain.getKind(), visitList(flat))) {
                boolean shown =
                        (terms.size() < FEW_TERMS
                                        && hidden.isEmpty()
                                        && term.nodeCount() <= NODES_PER_PART)
                                || (chain.isA(SqlKind.AND) && mayBeJoinKey(term))
                                || !PartCompiler.canCompile(term);
                (shown ? terms : hidden).add(term);
            }
            terms.addAll(inFewParts(chain.getKind(), hidden));
            return joined(chain.getKind(), terms);
        }

        private List<RexNode> inFewParts(SqlKind chain, List<RexNode> terms) {
            List<RexNode> packed =
                    Lists.partition(terms, perPart(terms)).stream()
                            .map(some -> parts.of(joined(chain, some)))
                            .toList();
            return packed.size() <= FEW_TERMS ? packed : inFewParts(chain, packed);
        }

        /** Each run of branches becomes one: whether any of them holds, and the result if so. */
        private RexNode choice(RexCall choice) {
            List<RexNode> operands = choice.getOperands();
            List<RexNode> branches = operands.subList(0, operands.size() - 1);
            List<RexNode> packed = new ArrayList<>();
            for (List<RexNode> run : Lists.partition(branches, 2 * perPart(branches))) {
                List<RexNode> conditions =
                        Lists.partition(run, 2).stream().map(branch -> branch.get(0)).toList();
                List<RexNode> lastIsElse = new ArrayList<>(run);
                lastIsElse.remove(run.size() - 2);
                packed.add(parts.of(joined(SqlKind.OR, conditions)));
                packed.add(
                        parts.of(
                                run.size() == 2
                                        ? run.get(1)
                                        : choice.clone(choice.getType(), lastIsElse)));
            }
            packed.add(parts.of(operands.get(operands.size() - 1)));
            RexCall shorter = choice.clone(choice.getType(), packed);
            return packed.size() <= 2 * FEW_TERMS ? shorter : choice(shorter);
        }

        private RexNode joined(SqlKind chain, List<RexNode> terms) {
            return terms.size() > 1
                    ? calls.builder.makeCall(
                            chain == SqlKind.AND ? SqlStdOperatorTable.AND : SqlStdOperatorTable.OR,
                            terms)
                    : terms.stream()
                            .findFirst()
                            .orElseGet(() -> calls.builder.makeLiteral(chain == SqlKind.AND));
        }
    }

    private static int perPart(List<RexNode> terms) {
        long nodes = 1 + terms.stream().mapToLong(RexNode::nodeCount).sum();
        return (int) Math.min(FEW_TERMS, Math.max(4, NODES_PER_PART * (long) terms.size() / nodes));
    }

    private static boolean mayBeJoinKey(RexNode term) {
        return (term.isA(SqlKind.EQUALS) || term.isA(SqlKind.IS_NOT_DISTINCT_FROM))
                && ((RexCall) term).getOperands().stream().allMatch(RexUtil::containsInputRef);
    }
}
