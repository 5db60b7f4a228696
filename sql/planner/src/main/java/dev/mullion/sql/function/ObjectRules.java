package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.rel.Plans;
import dev.mullion.udf.rows.ObjectTypes;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.types.logical.LogicalType;

/** What cannot be done with a BITMAP or an HLL. Equal sets need not have equal bytes. */
public final class ObjectRules {
    private ObjectRules() {}

    public static boolean isBitmap(RelDataType type) {
        return Family.of(type) == Family.OBJECT
                && ObjectTypes.isBitmap(FlinkTypeFactory.toLogicalType(type));
    }

    public static boolean isHll(RelDataType type) {
        return Family.of(type) == Family.OBJECT && !isBitmap(type);
    }

    /** Fails if the type is or holds one; {@code use} is a word such as "sorted". */
    public static void refuse(RelDataType type, String use) {
        if (Family.of(type) == Family.OBJECT || Family.of(type) == Family.OTHER) {
            refuse(FlinkTypeFactory.toLogicalType(type), use);
        }
    }

    public static void checkKeys(RelNode node) {
        if (node instanceof Sort sort) {
            refuse(sort.getInput(), sort.getCollation().getKeys(), "sorted");
        } else if (node instanceof Aggregate aggregate) {
            refuse(
                    aggregate.getInput(),
                    aggregate.getGroupSet().asList(),
                    "a key of GROUP BY or DISTINCT");
        } else if (node instanceof SetOp set && !(set.all && set.kind == SqlKind.UNION)) {
            refuse(
                    node,
                    ImmutableBitSet.range(Plans.width(node)).asList(),
                    "compared, as %s does (UNION ALL does not)".formatted(set.kind));
        }
    }

    /** Fails if a BITMAP or an HLL is to share a result with another type. */
    static void checkMeeting(RelDataType left, RelDataType right) {
        if (SqlTypeUtil.isArray(left) && SqlTypeUtil.isArray(right)) {
            checkMeeting(Types.element(left), Types.element(right));
        } else if (Family.of(left) != Family.NULL
                && Family.of(right) != Family.NULL
                && (isBitmap(left) != isBitmap(right) || isHll(left) != isHll(right))) {
            throw Family.of(left) == Family.OBJECT ? mismatch(right, left) : mismatch(left, right);
        }
    }

    /** The value in a form that can be grouped and joined on. Any other type stays as it is. */
    public static RexNode encoded(Calls calls, RexNode value) {
        return Family.of(value) == Family.OBJECT ? calls.kernel("object_bytes", value) : value;
    }

    /** Undoes {@link #encoded} for a value of that type. */
    public static RexNode decoded(Calls calls, RexNode value, RelDataType type) {
        if (Family.of(type) != Family.OBJECT) {
            return value;
        }
        return value instanceof RexCall call && call.getOperator().getName().equals("$object_bytes")
                ? call.getOperands().get(0)
                : calls.kernel(isBitmap(type) ? "bitmap_of_bytes" : "hll_of_bytes", value);
    }

    /** The error for a value of one type where the other is needed, one of them being ours. */
    static UserError mismatch(RelDataType given, RelDataType needed) {
        String problem = Types.name(given) + " cannot be used as " + Types.name(needed) + ". ";
        if (Family.of(given) == Family.OBJECT) {
            return new UserError(problem + remedy(FlinkTypeFactory.toLogicalType(given)));
        }
        return new UserError(
                problem
                        + (isBitmap(needed)
                                ? "Make a bitmap with to_bitmap(x), bitmap_hash(x), bitmap_from_string(s) or bitmap_from_array(a)."
                                : "Make a sketch with hll_hash(x)."));
    }

    private static void refuse(RelNode rows, List<Integer> keys, String use) {
        keys.forEach(key -> refuse(rows.getRowType().getFieldList().get(key).getType(), use));
    }

    private static void refuse(LogicalType type, String use) {
        if (ObjectTypes.isObject(type)) {
            throw new UserError(
                    "A value of type %s cannot be %s. %s"
                            .formatted(ObjectTypes.name(type), use, remedy(type)));
        }
        type.getChildren().forEach(child -> refuse(child, use));
    }

    private static String remedy(LogicalType type) {
        return ObjectTypes.isBitmap(type)
                ? "Use a bitmap function on it, such as bitmap_count(b) or bitmap_to_string(b)."
                : "Use an HLL function on it, such as hll_cardinality(h).";
    }
}
