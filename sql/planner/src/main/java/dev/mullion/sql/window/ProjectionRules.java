package dev.mullion.sql.window;

import dev.mullion.sql.block.Renumbering;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.tools.RelBuilder;

/** Keeps columns that nothing reads out of a window's shuffle, and rows out of its way. */
final class ProjectionRules {
    private ProjectionRules() {}

    /** Drops the calls and columns that the projection above does not use. */
    static void trim(RelOptRuleCall match) {
        Project project = match.rel(0);
        LogicalWindowNode window = match.rel(1);
        WindowSpec spec = window.spec;
        List<Integer> wanted = RelOptUtil.InputFinder.bits(project.getProjects(), null).asList();
        List<Integer> passed = new ArrayList<>();
        List<Call> calls = new ArrayList<>();
        for (int column : wanted) {
            if (column < spec.passed().size()) {
                passed.add(spec.passed().get(column));
            } else {
                calls.add(spec.calls().get(column - spec.passed().size()));
            }
        }
        RelBuilder builder = match.builder().push(window.getInput());
        if (calls.isEmpty()) {
            match.transformTo(
                    renumbered(project, window.getInput(), column -> spec.passed().get(column)));
            return;
        }
        WindowSpec trimmed =
                new WindowSpec(spec.partition(), spec.order(), calls, passed, spec.limit());
        List<Integer> used = trimmed.usedColumns();
        if (!trimmed.equals(spec) || used.size() < window.getInput().getRowType().getFieldCount()) {
            RelNode input = builder.project(builder.fields(used)).build();
            match.transformTo(
                    renumbered(
                            project,
                            LogicalWindowNode.over(input, trimmed.renumber(used::indexOf)),
                            wanted::indexOf));
        }
    }

    private static RelNode renumbered(Project project, RelNode input, IntUnaryOperator move) {
        return project.copy(
                project.getTraitSet(),
                input,
                new Renumbering(move).apply(project.getProjects()),
                project.getRowType());
    }

    /**
     * Absorbs a step below that only picks columns, so that the window can take blocks from further
     * down.
     */
    static void absorb(RelOptRuleCall match) {
        PhysicalWindowNode window = match.rel(0);
        Calc calc = match.rel(1);
        RexProgram program = calc.getProgram();
        List<RexNode> columns =
                program.getProjectList().stream().map(program::expandLocalRef).toList();
        if (program.getCondition() == null
                && columns.stream().allMatch(RexInputRef.class::isInstance)) {
            WindowSpec spec =
                    window.spec.renumber(column -> ((RexInputRef) columns.get(column)).getIndex());
            match.transformTo(new PhysicalWindowNode(window.getTraitSet(), calc.getInput(), spec));
        }
    }
}
