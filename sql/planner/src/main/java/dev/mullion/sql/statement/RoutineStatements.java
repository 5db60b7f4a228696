package dev.mullion.sql.statement;

import dev.mullion.sql.access.Access;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.AlterRoutineContext;
import dev.mullion.sql.grammar.MullionParser.ControlRoutineContext;
import dev.mullion.sql.grammar.MullionParser.CreateRoutineContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.ShowCreateRoutineContext;
import dev.mullion.sql.grammar.MullionParser.ShowFilterContext;
import dev.mullion.sql.grammar.MullionParser.ShowRoutineErrorsContext;
import dev.mullion.sql.grammar.MullionParser.ShowRoutineTasksContext;
import dev.mullion.sql.grammar.MullionParser.ShowRoutinesContext;
import dev.mullion.sql.grammar.MullionParser.WordContext;
import dev.mullion.sql.grammar.MullionParserBaseVisitor;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.routine.JobControl;
import dev.mullion.sql.routine.JobDefiner;
import dev.mullion.sql.routine.JobStatus;
import dev.mullion.sql.statement.report.Listing;
import dev.mullion.store.account.Login;
import dev.mullion.store.account.Privilege;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.routine.RoutineJob;
import dev.mullion.store.routine.RoutineJobs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Routine Load. A user sees the jobs of the tables that they may read or write. */
final class RoutineStatements extends MullionParserBaseVisitor<Command> {
    private static final int LONGEST_NAME = 128;

    private final PlanningContext context;
    private final RoutineJobs jobs;
    private final Login user;
    private final JobControl control;

    RoutineStatements(PlanningContext context) {
        this.context = context;
        jobs = new RoutineJobs(Databases.warehouse(context.catalogs()));
        user = Access.of(context.catalogs()).login().orElseGet(() -> Login.owner(jobs.warehouse()));
        control = new JobControl(jobs, user.name().toString());
    }

    @Override
    public Command visitCreateRoutine(CreateRoutineContext statement) {
        if (statement.table == null) {
            throw Positions.error(
                    statement.job,
                    "One job for several tables is not supported. Create one for each, with ON table and a PRECEDING FILTER.");
        }
        List<String> job = Names.parts(statement.job);
        List<String> parts = new ArrayList<>(Names.parts(statement.table));
        if (parts.size() == 1) {
            parts.addAll(0, job.subList(0, job.size() - 1));
        }
        Target target = Target.of(parts, statement.table, context.catalogs());
        Access.of(context.catalogs()).require(Privilege.WRITE, target.id());
        String name = named(statement.job).name();
        if (name.length() > LONGEST_NAME) {
            throw Positions.error(
                    statement.job, "A job's name has up to " + LONGEST_NAME + " characters.");
        }
        if ((job.size() > 1 && !named(statement.job).database().equals(target.name().database()))
                || !target.warehouse().root().equals(jobs.warehouse().root())) {
            throw target.error("A job is in its table's database. USE that, or name it for both.");
        }
        var unused = target.table();
        return () -> {
            List<String> warnings =
                    new ArrayList<>(
                            new JobDefiner(jobs, user)
                                    .create(
                                            statement,
                                            name,
                                            target.name(),
                                            context.config().getLocalTimeZone()));
            warnings.addAll(control.whereJobsRun());
            return new Answer.Done(0, warnings);
        };
    }

    @Override
    public Command visitAlterRoutine(AlterRoutineContext statement) {
        return () ->
                new Answer.Done(
                        0, new JobDefiner(jobs, user).alter(statement, writable(statement.job)));
    }

    @Override
    public Command visitControlRoutine(ControlRoutineContext statement) {
        int verb = statement.verb.getType();
        return () -> {
            List<RoutineJob> chosen =
                    statement.job != null
                            ? List.of(writable(statement.job))
                            : in(null, false).filter(job -> may(Privilege.WRITE, job)).toList();
            boolean any = false;
            for (RoutineJob job : chosen) {
                any |=
                        switch (verb) {
                            case MullionLexer.PAUSE -> control.pause(job);
                            case MullionLexer.RESUME -> control.resume(job);
                            default -> control.stop(job);
                        };
            }
            if (!any && statement.job != null) {
                throw control.cannotBecome(
                        chosen.get(0),
                        switch (verb) {
                            case MullionLexer.PAUSE -> "PAUSED";
                            case MullionLexer.RESUME -> "NEED_SCHEDULE";
                            default -> "STOPPED";
                        });
            }
            return any && verb == MullionLexer.RESUME
                    ? new Answer.Done(0, control.whereJobsRun())
                    : Answer.OK;
        };
    }

    @Override
    public Command visitShowRoutines(ShowRoutinesContext statement) {
        boolean all = statement.ALL() != null;
        return show(
                JobStatus.COLUMNS,
                "Name",
                statement.showFilter(),
                () ->
                        (statement.job == null
                                        ? in(statement.word(), all)
                                        : find(statement.job, all).stream())
                                .map(job -> status(job).row(seesErrors(job))));
    }

    @Override
    public Command visitShowRoutineTasks(ShowRoutineTasksContext statement) {
        return show(
                JobStatus.TASK_COLUMNS,
                "JobName",
                statement.showFilter(),
                () -> in(statement.word(), false).flatMap(job -> status(job).tasks().stream()));
    }

    @Override
    public Command visitShowRoutineErrors(ShowRoutineErrorsContext statement) {
        return show(
                JobStatus.ERROR_COLUMNS,
                "Problem",
                statement.showFilter(),
                () -> {
                    // The messages hold fields that a reader of the table does not see.
                    JobStatus job = status(writable(statement.job));
                    user.require(Privilege.READ, job.table());
                    return job.errors().stream();
                });
    }

    @Override
    public Command visitShowCreateRoutine(ShowCreateRoutineContext statement) {
        return show(
                List.of("JobId", "JobName", "CreateStmt"),
                "JobName",
                null,
                () ->
                        find(statement.job, statement.ALL() != null).stream()
                                .map(
                                        job ->
                                                new @Nullable Object[] {
                                                    job.id(), job.name(), status(job).createText()
                                                }));
    }

    private Command show(
            List<String> columns,
            String named,
            @Nullable ShowFilterContext filter,
            Supplier<Stream<@Nullable Object[]>> rows) {
        return () -> {
            Listing listing = new Listing(context, columns.toArray(String[]::new)).namedBy(named);
            rows.get().forEach(listing::add);
            return listing.show(filter).run();
        };
    }

    /** The newest job of a name, which is the live one if there is one. */
    private RoutineJob writable(QualifiedNameContext name) {
        List<RoutineJob> found = find(name, true);
        RoutineJob job = found.get(found.size() - 1);
        user.require(Privilege.WRITE, table(job));
        return job;
    }

    private List<RoutineJob> find(QualifiedNameContext written, boolean alsoEnded) {
        TableName name = named(written);
        List<RoutineJob> found =
                visible(name.database(), alsoEnded)
                        .filter(job -> job.name().equalsIgnoreCase(name.name()))
                        .toList();
        if (found.isEmpty()) {
            throw Positions.error(
                    written,
                    "There is no %sRoutine Load named '%s' in the database '%s'. SHOW ALL ROUTINE LOAD lists them."
                            .formatted(alsoEnded ? "" : "live ", name.name(), name.database()));
        }
        return found;
    }

    private Stream<RoutineJob> in(@Nullable WordContext database, boolean alsoEnded) {
        if (database == null) {
            return visible(context.catalogs().getCurrentDatabase(), alsoEnded);
        }
        String name = Names.of(database);
        if (user.sees(name) && jobs.warehouse().findDatabase(name).isEmpty()) {
            throw Positions.error(database, "Unknown database '" + name + "'.");
        }
        return visible(name, alsoEnded);
    }

    private Stream<RoutineJob> visible(String database, boolean alsoEnded) {
        return jobs.all().stream()
                .filter(job -> job.table().database().equalsIgnoreCase(database))
                .filter(job -> alsoEnded || job.end() == null)
                .filter(job -> may(Privilege.READ, job) || may(Privilege.WRITE, job));
    }

    private boolean seesErrors(RoutineJob job) {
        return may(Privilege.READ, job) && may(Privilege.WRITE, job);
    }

    private boolean may(Privilege privilege, RoutineJob job) {
        return user.may(privilege, table(job));
    }

    private TableName table(RoutineJob job) {
        return jobs.tableName(job).orElse(job.table());
    }

    private JobStatus status(RoutineJob job) {
        return JobStatus.of(jobs, job);
    }

    /** A job's name is qualified as a table's is. */
    private TableName named(QualifiedNameContext job) {
        List<String> parts = Names.parts(job);
        if (parts.size() > 2) {
            throw Positions.error(job, "Write a job's name as job or database.job.");
        }
        return Target.of(job, context.catalogs()).name();
    }
}
