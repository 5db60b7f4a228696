package dev.mullion.store.index;

import dev.mullion.store.table.DataFile;
import java.io.Serializable;
import java.util.List;

/**
 * A change that reads a table's rows bucket by bucket. Its tasks may run anywhere and in any order,
 * and one commit publishes their files. Closing it before that leaves the table as it was.
 */
public interface Rebuild extends AutoCloseable {
    /** The work on one bucket. */
    interface Task extends Serializable {
        /** How many rows it reads. */
        long rows();

        /**
         * @param workers how many tasks run at once in this process, and share its memory
         */
        List<DataFile> run(int workers);
    }

    List<Task> tasks();

    /** Publishes the files of all tasks, which may come in any order. */
    void commit(List<DataFile> files);

    default long rows() {
        return tasks().stream().mapToLong(Task::rows).sum();
    }

    /** Runs the tasks here, and commits. */
    default void run() {
        commit(tasks().stream().flatMap(task -> task.run(1).stream()).toList());
    }

    @Override
    default void close() {}
}
