package dev.mullion.sql.statement;

import dev.mullion.sql.job.ResultColumn;
import dev.mullion.store.lease.LeaseScope;
import org.apache.calcite.plan.Context;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.internal.TableResultImpl;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.api.internal.TableResultUtils;
import org.apache.flink.table.operations.ExecutableOperation;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.utils.TypeConversions;

/**
 * A statement of ours that is not a query. Flink's table environment and SQL gateway run it as an
 * operation; our own sessions ask for its {@link Answer}.
 */
@FunctionalInterface
public interface Command extends ExecutableOperation {
    /** Does the work. Callers use {@link #answer}. */
    Answer run();

    /** A command with no result. */
    static Command of(Runnable work) {
        return () -> {
            work.run();
            return Answer.OK;
        };
    }

    default Answer answer(Context context) {
        context.getResourceManager().addJarConfiguration(context.getTableConfig());
        Answer answer = LeaseScope.call(this::run);
        if (answer instanceof Answer.Done done) {
            Warnings.add(context.getCatalogManager(), done.warnings());
            return new Answer.Done(done.affected(), Warnings.latest(context.getCatalogManager()));
        }
        return answer;
    }

    @Override
    default TableResultInternal execute(Context context) {
        Answer answer = answer(context);
        if (answer instanceof Answer.Rows result) {
            return TableResultUtils.buildTableResult(
                    result.columns().stream().map(ResultColumn::name).toArray(String[]::new),
                    result.columns().stream()
                            .map(column -> TypeConversions.fromLogicalToDataType(column.type()))
                            .toArray(DataType[]::new),
                    result.rows().toArray(Object[][]::new));
        }
        long affected = ((Answer.Done) answer).affected();
        return affected == 0
                ? TableResultImpl.TABLE_RESULT_OK
                : TableResultUtils.buildTableResult(
                        new String[] {"rows affected"},
                        new DataType[] {DataTypes.BIGINT()},
                        new Object[][] {{affected}});
    }

    @Override
    default String asSummaryString() {
        return "Mullion statement";
    }
}
