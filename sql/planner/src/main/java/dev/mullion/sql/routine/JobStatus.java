package dev.mullion.sql.routine;

import dev.mullion.connector.kafka.Topic;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Json;
import dev.mullion.store.routine.Advance;
import dev.mullion.store.routine.BadRows;
import dev.mullion.store.routine.Counts;
import dev.mullion.store.routine.Progress;
import dev.mullion.store.routine.RoutineJob;
import dev.mullion.store.routine.RoutineJob.Source;
import dev.mullion.store.routine.RoutineJobs;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job at one moment, as the SHOW statements give it.
 *
 * @param runner null unless a live process runs the job
 */
public record JobStatus(
        RoutineJobs jobs,
        RoutineJob job,
        TableName table,
        Progress progress,
        Progress.@Nullable Runner runner) {

    public static final List<String> COLUMNS =
            List.of(
                    "Id",
                    "Name",
                    "CreateTime",
                    "PauseTime",
                    "EndTime",
                    "DbName",
                    "TableName",
                    "IsMultiTable",
                    "State",
                    "DataSourceType",
                    "CurrentTaskNum",
                    "JobProperties",
                    "DataSourceProperties",
                    "CustomProperties",
                    "Statistic",
                    "Progress",
                    "Lag",
                    "ReasonOfStateChanged",
                    "ErrorLogUrls",
                    "OtherMsg",
                    "User",
                    "Comment");

    public static final List<String> TASK_COLUMNS =
            List.of(
                    "TaskId",
                    "TxnId",
                    "TxnStatus",
                    "JobId",
                    "CreateTime",
                    "ExecuteStartTime",
                    "Timeout",
                    "BeId",
                    "DataSourceProperties",
                    "JobName");

    public static final List<String> ERROR_COLUMNS =
            List.of("Partition", "Offset", "Problem", "Message");

    private static final int ERRORS_SHOWN = 1000;
    private static final int LONGEST_MESSAGE_SHOWN = 4096;

    public static JobStatus of(RoutineJobs jobs, RoutineJob job) {
        Progress progress = jobs.progress(job);
        boolean runs = progress.runner() != null && jobs.posts().isTaken(job.id());
        return new JobStatus(
                jobs,
                job,
                jobs.tableName(job).orElse(job.table()),
                progress,
                runs ? progress.runner() : null);
    }

    public String state() {
        RoutineJob.End end = job.end();
        if (end != null) {
            return end.state();
        } else if (progress.pause() != null) {
            return "PAUSED";
        }
        return runner == null ? "NEED_SCHEDULE" : "RUNNING";
    }

    /**
     * The values of {@link #COLUMNS}. It asks Kafka for the lag.
     *
     * @param seesErrors whether the reason may quote a bad row
     */
    public @Nullable Object[] row(boolean seesErrors) {
        Progress.Pause pause = progress.pause();
        RoutineJob.End end = job.end();
        String whyPaused =
                pause == null ? "" : seesErrors ? pause.reason() : pause.reasonWithoutFields();
        String reason = end != null ? end.reason() : whyPaused;
        Map<Integer, Long> lag = new TreeMap<>();
        String remark = "";
        if (end == null && !offsets().isEmpty() && (pause == null || !pause.retrying())) {
            try {
                ends().forEach((at, last) -> lag.put(at, Math.max(0, last - next(at))));
            } catch (Topic.Unavailable outage) {
                remark = "The lag is unknown. " + outage.getMessage();
            }
        }
        return new @Nullable Object[] {
            job.id(),
            job.name(),
            Instant.ofEpochMilli(job.createdMillis()),
            pause == null ? null : Instant.ofEpochMilli(pause.millis()),
            end == null ? null : Instant.ofEpochMilli(end.millis()),
            job.table().database(),
            table.name(),
            false,
            state(),
            "KAFKA",
            runner == null ? 0 : runner.workers(),
            Json.write(JobText.properties(job.definition())),
            Json.write(sourceProperties()),
            Json.write(SourceProperties.shownClient(source())),
            Json.write(statistic()),
            Json.write(lastConsumed()),
            Json.write(lag),
            reason,
            progress.tally().skipped().stream()
                    .map(skipped -> badRows().file(skipped).toString())
                    .collect(Collectors.joining(", ")),
            remark,
            source().owner(),
            job.definition().comment()
        };
    }

    /** One row of {@link #TASK_COLUMNS} for each worker. */
    public List<@Nullable Object[]> tasks() {
        Progress.Runner running = runner;
        List<@Nullable Object[]> tasks = new ArrayList<>();
        for (int worker = 0; running != null && worker < running.workers(); worker++) {
            Map<Integer, Long> share = new TreeMap<>(offsets());
            int remainder = worker;
            share.keySet().removeIf(partition -> partition % running.workers() != remainder);
            Instant since = Instant.ofEpochMilli(running.millis());
            tasks.add(
                    new @Nullable Object[] {
                        running.run() + "-" + worker,
                        progress.tally().batches() + 1,
                        "PREPARE",
                        job.id(),
                        since,
                        since,
                        null,
                        running.process(),
                        Json.write(share),
                        job.name()
                    });
        }
        return tasks;
    }

    /** Rows of {@link #ERROR_COLUMNS} from the latest batches that had any, the oldest first. */
    public List<@Nullable Object[]> errors() {
        List<Advance.Skipped> files = progress.tally().skipped();
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (int at = files.size() - 1; at >= 0 && rows.size() < ERRORS_SHOWN; at--) {
            rows.addAll(
                    0,
                    badRows()
                            .read(files.get(at), ERRORS_SHOWN - rows.size(), LONGEST_MESSAGE_SHOWN)
                            .stream()
                            .map(
                                    line ->
                                            new @Nullable Object[] {
                                                line.partition(),
                                                line.offset(),
                                                line.problem(),
                                                line.message()
                                            })
                            .toList());
        }
        return rows;
    }

    /** A statement that would go on where this job is. */
    public String createText() {
        return JobText.create(job, table, offsets());
    }

    private Map<Integer, Long> ends() {
        try (Topic topic =
                new Topic(
                        SourceProperties.client(source()).waitingAtMost(JobDefiner.PATIENCE),
                        source().topic())) {
            return topic.ends(offsets().keySet());
        }
    }

    private Map<String, String> sourceProperties() {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("topic", source().topic());
        properties.put("currentKafkaPartitions", JobText.commas(offsets().keySet()));
        properties.put("brokerList", source().brokers());
        return properties;
    }

    private Map<String, Long> statistic() {
        Counts total = progress.tally().total();
        Map<String, Long> figures = new LinkedHashMap<>();
        figures.put("totalRows", total.rows());
        figures.put("loadedRows", total.loaded());
        figures.put("errorRows", total.errors());
        figures.put("errorRowsAfterResumed", progress.tally().window().errors());
        figures.put("unselectedRows", total.unselected());
        figures.put("nulledValues", total.nulledValues());
        figures.put("emptyMessages", total.emptyMessages());
        figures.put("receivedBytes", total.bytes());
        figures.put("committedTaskNum", progress.tally().batches());
        return figures;
    }

    /** As in Doris, a partition that is still at its start shows OFFSET_ZERO. */
    private Map<Integer, String> lastConsumed() {
        Map<Integer, String> last = new TreeMap<>();
        offsets()
                .forEach(
                        (at, next) ->
                                last.put(at, next == 0 ? "OFFSET_ZERO" : Long.toString(next - 1)));
        return last;
    }

    private long next(int partition) {
        return offsets().getOrDefault(partition, 0L);
    }

    private Map<Integer, Long> offsets() {
        Progress.Position position = progress.position();
        return position == null ? Map.of() : position.offsets();
    }

    private Source source() {
        return job.definition().source();
    }

    private BadRows badRows() {
        return new BadRows(jobs.warehouse().root(), job.key());
    }
}
