package dev.mullion.connector.source;

import dev.mullion.columnar.block.Block;
import dev.mullion.connector.BlockTableSource;
import dev.mullion.connector.FlinkTypes;
import dev.mullion.connector.ScanDescription;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.ScanRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsStatisticReport;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.plan.stats.TableStats;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Offers anything {@link Scannable} to Flink's planner, which narrows the request step by step. */
public final class ScanTable
        implements ScanTableSource,
                BlockTableSource,
                SupportsProjectionPushDown,
                SupportsFilterPushDown,
                SupportsLimitPushDown,
                SupportsStatisticReport {
    public static final ConfigOption<Boolean> PUSH_DOWN =
            ConfigOptions.key("mullion.scan.push-down")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription("Whether scans skip data that a filter or limit rules out.");

    private final Scannable rows;
    private final boolean pushDown;
    private ScanRequest request;
    private Scannable.@Nullable Planned planned;

    /** The workers that each read whole buckets, or 0 if any worker may read any split. */
    private int bucketWorkers;

    public ScanTable(Scannable rows, boolean pushDown) {
        this.rows = rows;
        this.pushDown = pushDown;
        request = ScanRequest.all(rows.columns().size());
    }

    public Scannable rows() {
        return rows;
    }

    /** What the planner has narrowed the scan to so far. */
    public ScanRequest request() {
        return request;
    }

    public Optional<BucketLayout> buckets() {
        return rows instanceof StoredRows stored
                ? BucketLayout.of(stored, request, planned().scan().splits(1))
                : Optional.empty();
    }

    /** Has bucket b of {@link #buckets} read by worker b modulo this many. */
    public void readByBucket(int workers) {
        bucketWorkers = workers;
    }

    public Division division() {
        return new Division(
                planned().scan(), bucketWorkers > 0 ? buckets().orElseThrow().count() : 0);
    }

    @Override
    public boolean supportsNestedProjection() {
        return false;
    }

    @Override
    public void applyProjection(int[][] fields, DataType producedType) {
        narrow(request.withColumns(Arrays.stream(fields).map(path -> path[0]).toList()));
    }

    @Override
    public Result applyFilters(List<ResolvedExpression> conditions) {
        List<ResolvedExpression> used = new ArrayList<>();
        List<Filter> filters = new ArrayList<>(List.of(request.filter()));
        for (ResolvedExpression condition : pushDown ? conditions : List.<ResolvedExpression>of()) {
            Filter filter = new Filters(rows.columns()).convert(condition);
            if (!filter.equals(Filter.none())) {
                used.add(condition);
                filters.add(filter);
            }
        }
        narrow(request.withFilter(new Filter.And(filters)));
        // Naming the ones used keeps the planner from sharing this scan with one that has others.
        return Result.of(used, conditions);
    }

    @Override
    public void applyLimit(long limit) {
        if (pushDown) {
            narrow(request.withLimit(limit));
        }
    }

    @Override
    public TableStats reportStatistics() {
        return new TableStats(describe().rows());
    }

    @Override
    public ScanDescription describe() {
        return planned().description();
    }

    @Override
    public DataStream<Block> blocks(StreamExecutionEnvironment env) {
        return placed(ScanSource.blocks(env, division(), request.limit(), asSummaryString()));
    }

    @Override
    public List<Block> peek(List<Integer> columns) {
        if (!(describe() instanceof ScanDescription.Stored)) {
            return List.of();
        }
        return rows.plan(request.withColumns(columns.stream().map(request.columns()::get).toList()))
                .scan()
                .peek();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        RowType type =
                (RowType)
                        FlinkTypes.schema(
                                        request.columns().stream()
                                                .map(rows.columns()::get)
                                                .toList())
                                .toPhysicalRowDataType()
                                .getLogicalType();
        // Flink asks for a provider before it has pushed filters, so the scan is planned only
        // later.
        return new DataStreamScanProvider() {
            @Override
            public DataStream<RowData> produceDataStream(
                    ProviderContext provider, StreamExecutionEnvironment env) {
                return placed(
                        env.fromSource(
                                ScanSource.rows(division(), request.limit(), type),
                                WatermarkStrategy.noWatermarks(),
                                asSummaryString(),
                                InternalTypeInfo.of(type)));
            }

            @Override
            public boolean isBounded() {
                return true;
            }
        };
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return ChangelogMode.insertOnly();
    }

    @Override
    public DynamicTableSource copy() {
        ScanTable copy = new ScanTable(rows, pushDown);
        copy.request = request;
        copy.planned = planned;
        copy.bucketWorkers = bucketWorkers;
        return copy;
    }

    @Override
    public String asSummaryString() {
        if (rows instanceof StoredRows stored) {
            return stored.name();
        }
        return describe() instanceof ScanDescription.Stored stored
                ? stored.table()
                : ((ScanDescription.Function) describe()).call();
    }

    private <T> DataStream<T> placed(DataStreamSource<T> source) {
        return bucketWorkers > 0 ? source.setParallelism(bucketWorkers) : source;
    }

    private void narrow(ScanRequest narrower) {
        request = narrower;
        planned = null;
    }

    private Scannable.Planned planned() {
        if (planned == null) {
            planned = rows.plan(request);
        }
        return planned;
    }
}
