package dev.mullion.sql.routine;

import dev.mullion.columnar.UserError;
import dev.mullion.store.routine.Progress;
import dev.mullion.store.routine.RoutineJob;
import dev.mullion.store.routine.RoutineJobs;
import java.util.List;

/** Moves jobs between their states. A job loads nothing once it has been paused or stopped. */
public record JobControl(RoutineJobs jobs, String user) {

    /** Returns whether the job was not paused already. */
    public boolean pause(RoutineJob job) {
        Progress.Pause pause =
                new Progress.Pause(
                        "User %s paused the job.".formatted(user),
                        jobs.warehouse().clock().millis(),
                        false);
        return job.end() == null
                && !jobs.progress(job).awaitsResume()
                && jobs.editProgress(job, now -> now.awaitsResume() ? now : now.paused(pause))
                        .awaitsResume();
    }

    /** Returns whether the job was paused. */
    public boolean resume(RoutineJob job) {
        return job.end() == null
                && jobs.progress(job).pause() != null
                && jobs.editProgress(job, now -> now.pause() == null ? now : now.waiting()).pause()
                        == null;
    }

    /** Returns whether the job was live. */
    public boolean stop(RoutineJob job) {
        if (job.end() == null) {
            jobs.stop(job, "User %s stopped the job.".formatted(user));
        }
        return job.end() == null;
    }

    public UserError cannotBecome(RoutineJob job, String state) {
        return new UserError(
                "Could not transform %s to %s. SHOW ALL ROUTINE LOAD gives the state of '%s'."
                        .formatted(JobStatus.of(jobs, job).state(), state, job.name()));
    }

    /** What to tell a user who has just set a job going. */
    public List<String> whereJobsRun() {
        return jobs.posts().isAnyoneOnDuty()
                ? List.of()
                : List.of(
                        "No server runs on this warehouse, so the job loads only while a `mullion sql` process lives. `mullion server` keeps it running.");
    }
}
