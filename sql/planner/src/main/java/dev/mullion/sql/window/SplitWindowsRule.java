package dev.mullion.sql.window;

import dev.mullion.sql.window.OverReader.KeyedCall;
import dev.mullion.sql.window.OverReader.Keys;
import dev.mullion.sql.window.OverReader.OrderKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.utils.ShortcutUtils;
import org.jspecify.annotations.Nullable;

/**
 * Turns a projection with OVER expressions into window nodes, one for each set of keys. Their
 * operands are all computed once, below the first node, so that blocks pass from node to node.
 */
final class SplitWindowsRule {
    private final LogicalProject project;
    private final boolean shareSorts;
    private final OverReader reader;
    private final List<RexNode> computed;

    private record Group(Keys keys, Map<RexOver, Call> calls) {}

    private SplitWindowsRule(LogicalProject project, boolean shareSorts) {
        this.project = project;
        this.shareSorts = shareSorts;
        reader = new OverReader(project.getCluster());
        computed =
                new ArrayList<>(
                        project.getCluster()
                                .getRexBuilder()
                                .identityProjects(project.getInput().getRowType()));
    }

    static void apply(RelOptRuleCall match, boolean shareSorts) {
        LogicalProject project = match.rel(0);
        if (project.containsOver()) {
            match.transformTo(new SplitWindowsRule(project, shareSorts).split());
        }
    }

    private RelNode split() {
        List<Group> groups = groups();
        List<WindowSpec> specs = groups.stream().map(this::specOf).toList();
        RelNode node =
                LogicalProject.create(
                        project.getInput(), List.of(), computed, operandNames(), Set.of());
        Map<RexOver, RexNode> values = new HashMap<>();
        for (int i = 0; i < groups.size(); i++) {
            WindowSpec spec = specs.get(i);
            int width = node.getRowType().getFieldCount();
            List<Integer> all = IntStream.range(0, width).boxed().toList();
            node =
                    LogicalWindowNode.over(
                            node,
                            new WindowSpec(
                                    spec.partition(), spec.order(), spec.calls(), all, null));
            for (RexOver over : groups.get(i).calls.keySet()) {
                values.put(over, reader.valueOf(over, RexInputRef.of(width++, node.getRowType())));
            }
        }
        RexShuttle replace =
                new RexShuttle() {
                    @Override
                    public RexNode visitOver(RexOver over) {
                        return Objects.requireNonNull(values.get(over));
                    }
                };
        return project.copy(
                project.getTraitSet(),
                node,
                replace.apply(project.getProjects()),
                project.getRowType());
    }

    /**
     * A call that needs no order joins any group on the same partition keys, so those come last.
     */
    private List<Group> groups() {
        Map<RexOver, KeyedCall> calls = new LinkedHashMap<>();
        new RexShuttle() {
            @Override
            public RexNode visitOver(RexOver over) {
                calls.computeIfAbsent(over, reader::read);
                return over;
            }
        }.visitEach(project.getProjects());

        List<Group> groups = new ArrayList<>();
        calls.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getValue().call().ignoresOrder()))
                .forEach(
                        entry ->
                                groupFor(entry.getValue(), groups)
                                        .calls
                                        .put(
                                                entry.getKey(),
                                                entry.getValue()
                                                        .call()
                                                        .as(aliasOf(entry.getKey()))));
        if (!ShortcutUtils.unwrapContext(project).isBatchMode()) {
            groups.sort(Comparator.comparing(SplitWindowsRule::turnInStream));
        }
        return groups;
    }

    /**
     * A changelog has no time attribute, so windows that use one come before it. Those that may
     * wait long for a row, and hold up all that follows, come last.
     */
    private static int turnInStream(Group group) {
        List<OrderKey> order = group.keys.order();
        boolean byTime =
                !order.isEmpty()
                        && !order.get(0).direction().isDescending()
                        && FlinkTypeFactory.isTimeIndicatorType(order.get(0).value().getType());
        return switch (byTime
                ? Call.LookAhead.of(group.calls.values())
                : Call.LookAhead.TO_THE_END) {
            case NONE -> 0;
            case TIME -> 1;
            case TO_THE_END -> 2;
            case ROWS -> 3;
        };
    }

    /** A column with no alias is named by its text or by a name made up, and neither is a word. */
    private @Nullable String aliasOf(RexOver over) {
        return project.getNamedProjects().stream()
                .filter(column -> column.left.equals(over) && column.right.matches("[\\p{L}\\w ]+"))
                .map(column -> column.right)
                .findFirst()
                .orElse(null);
    }

    private Group groupFor(KeyedCall keyed, List<Group> groups) {
        Keys keys = keyed.keys();
        boolean anyOrder = keyed.call().ignoresOrder();
        for (Group group : groups) {
            if (shareSorts
                    && Set.copyOf(group.keys.partition()).equals(Set.copyOf(keys.partition()))
                    && (anyOrder || group.keys.order().equals(keys.order()))) {
                return group;
            }
        }
        Group group =
                new Group(
                        anyOrder ? new Keys(keys.partition(), List.of()) : keys,
                        new LinkedHashMap<>());
        groups.add(group);
        return group;
    }

    private WindowSpec specOf(Group group) {
        return new WindowSpec(
                group.keys.partition().stream()
                        .filter(key -> !(key instanceof RexLiteral))
                        .map(this::columnOf)
                        .toList(),
                group.keys.order().stream()
                        .map(
                                key ->
                                        new RelFieldCollation(
                                                columnOf(key.value()),
                                                key.direction(),
                                                key.nulls()))
                        .toList(),
                group.calls.values().stream()
                        .map(call -> call.withOperands(this::columnOrLiteral))
                        .toList(),
                List.of(),
                null);
    }

    private RexNode columnOrLiteral(RexNode operand) {
        return operand instanceof RexLiteral
                ? operand
                : new RexInputRef(columnOf(operand), operand.getType());
    }

    private int columnOf(RexNode expression) {
        int known = RexUtil.isDeterministic(expression) ? computed.indexOf(expression) : -1;
        if (known >= 0) {
            return known;
        }
        computed.add(expression);
        return computed.size() - 1;
    }

    private List<String> operandNames() {
        List<String> names = new ArrayList<>(project.getInput().getRowType().getFieldNames());
        while (names.size() < computed.size()) {
            names.add("$f" + names.size());
        }
        return SqlValidatorUtil.uniquify(names, true);
    }
}
