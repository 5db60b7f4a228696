package dev.mullion.sql.function;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;

/**
 * The calls that stand in a plan until {@code CollationPass} has seen it. Calcite cannot fold them.
 */
public final class CollationMarks {
    private CollationMarks() {}

    /** Builds a test of some strings, given the function from a string to what is compared. */
    public interface Test {
        RexNode build(List<RexNode> texts, UnaryOperator<RexNode> key);
    }

    /** Its operand, with a collation. */
    public static final class Collated extends SqlFunction {
        public final Coercibility coercibility;

        private Collated(Coercibility coercibility) {
            super(
                    "$" + coercibility,
                    SqlKind.OTHER_FUNCTION,
                    binding -> binding.getOperandType(0),
                    null,
                    null,
                    SqlFunctionCategory.SYSTEM);
            this.coercibility = coercibility;
        }
    }

    /** A test that waits for the collation of its operands. */
    public static final class Pending extends SqlFunction {
        public final String operation;
        public final Test test;

        private Pending(String operation, Object details, RexNode plain, Test test) {
            super(
                    "$pending " + operation + details,
                    SqlKind.OTHER_FUNCTION,
                    binding -> plain.getType(),
                    null,
                    null,
                    SqlFunctionCategory.SYSTEM);
            this.operation = operation;
            this.test = test;
        }
    }

    public static RexNode collated(Calls calls, RexNode value, Coercibility coercibility) {
        return calls.builder.makeCall(new Collated(coercibility), calls.toText(value));
    }

    /**
     * The test, put off if a collation may bear on it.
     *
     * @param details whatever else tells this test from another of that operation
     */
    static RexNode test(
            Calls calls, String operation, Object details, List<RexNode> values, Test test) {
        RexNode plain = test.build(values, UnaryOperator.identity());
        return calls.awaitsCollations()
                        && values.stream().allMatch(value -> Family.of(value) == Family.STRING)
                        && !values.stream().allMatch(RexLiteral.class::isInstance)
                ? calls.builder.makeCall(new Pending(operation, details, plain, test), values)
                : plain;
    }
}
