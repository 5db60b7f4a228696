package dev.mullion.sql.join;

import dev.mullion.runtime.join.GeneratedCondition;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.planner.codegen.CodeGeneratorContext;
import org.apache.flink.table.planner.codegen.ExprCodeGenerator;
import org.apache.flink.table.planner.codegen.FunctionCodeGenerator;
import org.apache.flink.table.planner.codegen.GenerateUtils;
import org.apache.flink.table.planner.codegen.GeneratedExpression;
import org.apache.flink.table.types.logical.RowType;
import scala.Option;

/** Has Flink's code generator write the test of a pair of rows. */
final class ConditionCompiler {
    private static final String LEFT = "in1";
    private static final String RIGHT = "in2";

    private ConditionCompiler() {}

    static GeneratedCondition compile(
            RexNode condition,
            RowType left,
            RowType right,
            ReadableConfig config,
            ClassLoader loader) {
        CodeGeneratorContext context = new CodeGeneratorContext(config, loader);
        // Left to itself, the generator copies each string or bitmap for every pair.
        for (int column : RelOptUtil.InputFinder.bits(condition)) {
            int inRight = column - left.getFieldCount();
            if (inRight < 0) {
                GenerateUtils.generateInputAccess(context, left, LEFT, column, false, false);
            } else {
                GenerateUtils.generateInputAccess(context, right, RIGHT, inRight, false, false);
            }
        }
        GeneratedExpression test =
                new ExprCodeGenerator(context, false)
                        .bindInput(left, LEFT, Option.empty())
                        .bindSecondInput(right, RIGHT, Option.empty())
                        .generateExpression(condition);
        String body =
                test.code() + "\nreturn !(" + test.nullTerm() + ") && " + test.resultTerm() + ";";
        return new GeneratedCondition(
                FunctionCodeGenerator.generateJoinCondition(context, "PairTest", body, LEFT, RIGHT),
                left,
                right);
    }
}
