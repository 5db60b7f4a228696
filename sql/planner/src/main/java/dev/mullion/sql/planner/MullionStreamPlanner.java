package dev.mullion.sql.planner;

import dev.mullion.sql.job.Checkpoints;
import dev.mullion.sql.stream.StreamPrograms;
import dev.mullion.sql.window.StreamWindowPrograms;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.api.PlannerConfig;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.table.planner.calcite.CalciteConfigBuilder;
import org.apache.flink.table.planner.delegation.StreamPlanner;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeGraph;
import org.apache.flink.table.planner.plan.optimize.Optimizer;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkStreamProgram;
import org.apache.flink.table.planner.plan.optimize.program.StreamOptimizeContext;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import scala.collection.Seq;

/** Flink's streaming planner with our parser and, in our dialect, our rules. */
@SuppressWarnings("overrides") // Scala compiles the varargs of Flink's explain methods as arrays.
final class MullionStreamPlanner extends StreamPlanner {
    private final Parser parser;

    MullionStreamPlanner(PlannerFactory.Context context) {
        super(
                context.getExecutor(),
                context.getTableConfig(),
                context.getModuleManager(),
                context.getFunctionCatalog(),
                context.getCatalogManager(),
                context.getClassLoader());
        parser =
                new DialectParser(
                        this,
                        super::getParser,
                        new BatchStatements(
                                getTableConfig(), () -> new MullionBatchPlanner(context)));
    }

    @Override
    public Parser getParser() {
        return parser;
    }

    @Override
    public Optimizer getOptimizer() {
        return this::optimizeInDialect;
    }

    /** Flink reads its program from the session, so ours is there for this one statement. */
    @SuppressWarnings("deprecation") // The planner shows its environment in no other way.
    private Seq<RelNode> optimizeInDialect(Seq<RelNode> roots) {
        TableConfig config = getTableConfig();
        List<RelNode> plans = JavaScalaConversionUtil.toJava(roots);
        if (!DialectOptions.isMullion(config) && !OwnOperators.occurIn(plans)) {
            return super.getOptimizer().optimize(roots);
        }
        Checkpoints.byDefault(getExecEnv(), config, plans);
        PlannerConfig sessions = config.getPlannerConfig();
        config.setPlannerConfig(
                new CalciteConfigBuilder().replaceStreamProgram(program(config)).build());
        try {
            Seq<RelNode> optimized = super.getOptimizer().optimize(roots);
            StreamPrograms.finish(JavaScalaConversionUtil.toJava(optimized));
            return optimized;
        } finally {
            config.setPlannerConfig(sessions);
        }
    }

    @Override
    public List<Transformation<?>> translateToPlan(ExecNodeGraph graph) {
        return DialectOptions.isMullion(getTableConfig())
                ? StreamPrograms.sortingAtEnd(getTableConfig(), () -> super.translateToPlan(graph))
                : super.translateToPlan(graph);
    }

    private static FlinkChainedProgram<StreamOptimizeContext> program(TableConfig config) {
        FlinkChainedProgram<StreamOptimizeContext> program =
                FlinkStreamProgram.buildProgram(config);
        StreamWindowPrograms.install(program, config);
        StreamPrograms.install(program);
        UnsoundRules.remove(program);
        return program;
    }
}
