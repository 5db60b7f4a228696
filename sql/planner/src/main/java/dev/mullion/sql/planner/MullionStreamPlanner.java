package dev.mullion.sql.planner;

import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.table.planner.delegation.StreamPlanner;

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
}
