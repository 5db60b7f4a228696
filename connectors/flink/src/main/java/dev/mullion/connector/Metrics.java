package dev.mullion.connector;

import dev.mullion.store.activity.Activity;
import dev.mullion.store.activity.Count;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.SimpleCounter;

/** Shows the store's {@link Activity} as Flink metrics. */
public final class Metrics {
    private static final String GROUP = "mullion";

    private Metrics() {}

    public static void ofProcess(MetricGroup process) {
        showAll(Activity.PROCESS, process.addGroup(GROUP));
    }

    /** Call it on the task's thread, before the committer does anything. */
    public static void ofCommitter(MetricGroup operator) {
        Activity.beginTask().ifPresent(task -> showAll(task, operator.addGroup(GROUP)));
    }

    /** Call it on the task's thread. Of several operators in a task, the first reports for all. */
    public static void ofSpills(MetricGroup operator) {
        Activity.beginTask()
                .ifPresent(task -> show(task, Count.SPILL_BYTES, operator.addGroup(GROUP)));
    }

    private static void showAll(Activity activity, MetricGroup group) {
        for (Count count : Count.values()) {
            show(activity, count, group);
        }
        group.gauge("liveFiles", activity::liveFiles);
        group.gauge("livePartitions", activity::livePartitions);
    }

    private static void show(Activity activity, Count count, MetricGroup group) {
        group.counter(
                count.metric(),
                new SimpleCounter() {
                    @Override
                    public long getCount() {
                        return activity.total(count);
                    }
                });
    }
}
