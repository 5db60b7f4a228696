package dev.mullion.sql.planner;

import dev.mullion.columnar.UserError;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.table.planner.delegation.StreamPlanner;
import org.apache.flink.table.planner.plan.optimize.Optimizer;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import scala.collection.Seq;

/** Flink's streaming planner with our parser. */
@SuppressWarnings("overrides") // Scala compiles the varargs of Flink's explain methods as arrays.
final class MullionStreamPlanner extends StreamPlanner {
    private final Parser parser = new DialectParser(this, super::getParser);

    MullionStreamPlanner(PlannerFactory.Context context) {
        super(
                context.getExecutor(),
                context.getTableConfig(),
                context.getModuleManager(),
                context.getFunctionCatalog(),
                context.getCatalogManager(),
                context.getClassLoader());
    }

    @Override
    public Parser getParser() {
        return parser;
    }

    @Override
    public Optimizer getOptimizer() {
        return this::optimizeUnlessWindowed;
    }

    /** Flink's operator would take our frame for a partition key. */
    private Seq<RelNode> optimizeUnlessWindowed(Seq<RelNode> roots) {
        if (OwnOperators.occurIn(JavaScalaConversionUtil.toJava(roots))) {
            throw new UserError(
                    "Mullion's window functions run only in batch mode. Set 'execution.runtime-mode' to 'batch', or write the window for Flink after SET 'mullion.dialect' = 'flink'.");
        }
        return super.getOptimizer().optimize(roots);
    }
}
