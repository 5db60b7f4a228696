package dev.mullion.sql.routine;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.kafka.ClientRules;
import dev.mullion.connector.kafka.ClientSettings;
import dev.mullion.connector.kafka.Topic;
import dev.mullion.sql.grammar.MullionParser.AlterRoutineContext;
import dev.mullion.sql.grammar.MullionParser.CreateRoutineContext;
import dev.mullion.sql.grammar.MullionParser.PropertiesContext;
import dev.mullion.sql.grammar.MullionParser.PropertyContext;
import dev.mullion.sql.grammar.MullionParser.PropertyListContext;
import dev.mullion.sql.grammar.MullionParser.RoutineSourceContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.store.account.Login;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.routine.Progress;
import dev.mullion.store.routine.RoutineJob;
import dev.mullion.store.routine.RoutineJob.Definition;
import dev.mullion.store.routine.RoutineJob.Source;
import dev.mullion.store.routine.RoutineJobs;
import dev.mullion.store.table.Table;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One CREATE or ALTER ROUTINE LOAD. Each returns its warnings. */
public final class JobDefiner {
    /** How long a statement waits for Kafka. */
    static final Duration PATIENCE = Duration.ofSeconds(3);

    private final RoutineJobs jobs;
    private final Login user;
    private final List<String> warnings = new ArrayList<>();

    public JobDefiner(RoutineJobs jobs, Login user) {
        this.jobs = jobs;
        this.user = user;
    }

    public List<String> create(
            CreateRoutineContext statement, String name, TableName target, ZoneId sessionZone) {
        Table table = jobs.warehouse().table(target);
        Clauses clauses = new Clauses(List.of());
        clauses.replace(statement.routineClauses().routineClause());
        Map<String, String> properties =
                merged(Map.of(JobProperties.TIMEZONE, sessionZone.getId()), statement.properties());
        Definition definition =
                new Definition(
                        statement.mergeType() == null
                                ? "APPEND"
                                : statement.mergeType().getText().toUpperCase(Locale.ROOT),
                        clauses.texts(),
                        properties,
                        source(statement.routineSource(), properties).create(owner()),
                        CompiledJob.known(table.snapshot().metadata()),
                        statement.comment() == null
                                ? ""
                                : Names.text(statement.comment().getStop()));
        check(definition, clauses, target);
        Optional<Progress.Position> start = position(definition.source(), null);
        long now = jobs.warehouse().clock().millis();
        RoutineJob job =
                jobs.add(id -> new RoutineJob(id, name, target, table.id(), now, definition, null));
        start.ifPresent(position -> place(job, null, position));
        return warnings;
    }

    public List<String> alter(AlterRoutineContext statement, RoutineJob job) {
        Definition old = job.definition();
        // Otherwise a user could send another's secrets to a broker of their own.
        if (!user.isAdministrator() && !old.source().owner().equals(owner())) {
            throw user.onlyAdministrator("alter a Routine Load that someone else has set up");
        }
        JobStatus status = JobStatus.of(jobs, job);
        if (status.progress().pause() == null) {
            throw new UserError(
                    "Only a PAUSED job can be altered, and '%s' is %s."
                            .formatted(job.name(), status.state()));
        }
        if (statement.getStop() == statement.job.getStop()) {
            throw new UserError("Say what to alter: clauses, PROPERTIES or FROM KAFKA.");
        }
        Clauses clauses = new Clauses(old.clauses());
        clauses.replace(statement.routineClauses().routineClause());
        Map<String, String> properties = merged(old.properties(), statement.properties());
        Progress.Position stored = status.progress().position();
        Source source =
                statement.routineSource() == null
                        ? old.source()
                        : source(statement.routineSource(), properties)
                                .alter(
                                        old.source(),
                                        Positioning.isApplied(old.source().starts(), stored),
                                        owner());
        Definition definition =
                new Definition(
                        old.mergeType(),
                        clauses.texts(),
                        properties,
                        source,
                        CompiledJob.renamed(old.columns(), jobs.table(job)),
                        old.comment());
        check(definition, clauses, status.table());
        Optional<Progress.Position> start =
                source.starts().equals(old.source().starts())
                        ? Optional.empty()
                        : position(source, stored);
        RoutineJob altered = job.redefined(definition);
        jobs.replace(job, altered);
        start.ifPresent(position -> place(altered, stored, position));
        return warnings;
    }

    private void check(Definition definition, Clauses clauses, TableName table) {
        ClientSettings client = SourceProperties.client(definition.source());
        // First, since Kafka's own check loads the classes that properties name.
        if (!user.isAdministrator()) {
            ClientRules.privilegedPart(client)
                    .ifPresent(
                            action -> {
                                throw user.onlyAdministrator(action);
                            });
        }
        warnings.addAll(client.check());
        List<String> unused =
                CompiledJob.of(definition, clauses, jobs.warehouse(), table).unusedNames();
        if (!unused.isEmpty()) {
            warnings.add(
                    "Not loaded, since they are no columns and no expression reads them: %s."
                            .formatted(String.join(", ", unused)));
        }
    }

    /** Fixes the start now, if Kafka answers. */
    private Optional<Progress.Position> position(
            Source source, Progress.@Nullable Position stored) {
        try (Topic topic =
                new Topic(
                        SourceProperties.client(source).waitingAtMost(PATIENCE), source.topic())) {
            return Optional.of(new Positioning(source, topic, false).from(stored));
        } catch (Topic.Unavailable outage) {
            warnings.add(outage.getMessage() + " The job waits for it.");
            return Optional.empty();
        }
    }

    /** A runner may have come first. */
    private void place(RoutineJob job, Progress.@Nullable Position stored, Progress.Position next) {
        jobs.editProgress(
                job,
                now ->
                        now.runner() == null && Objects.equals(now.position(), stored)
                                ? now.at(next)
                                : now);
    }

    private SourceProperties source(RoutineSourceContext source, Map<String, String> properties) {
        if (!Names.of(source.word()).equalsIgnoreCase("kafka")) {
            throw Positions.error(source.word(), "A Routine Load reads only FROM KAFKA.");
        }
        return new SourceProperties(
                read(source.propertyList()),
                new JobProperties(properties).zone(),
                jobs.warehouse().clock().instant());
    }

    private String owner() {
        return user.name().toString();
    }

    private static Map<String, String> merged(
            Map<String, String> earlier, @Nullable PropertiesContext written) {
        Map<String, String> all = new LinkedHashMap<>(earlier);
        if (written != null) {
            all.putAll(read(written.propertyList()));
        }
        return all;
    }

    private static Map<String, String> read(PropertyListContext written) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (PropertyContext property : written.property()) {
            String name = Names.fold(Names.of(property.name)).strip();
            String value = (property.DASH().isEmpty() ? "" : "-") + Names.text(property.setting);
            if (properties.put(name, value) != null) {
                throw Positions.error(
                        property, "The property '%s' is given twice.".formatted(name));
            }
        }
        return properties;
    }
}
