package dev.mullion.store.partition;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.Bounds;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.table.Ledger;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableMetadata.Partition;
import dev.mullion.store.upkeep.Setting;
import dev.mullion.store.upkeep.Settings;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Drops a table's expired partitions and creates the coming ones. The outcome depends only on the
 * table and the time, so of two processes that make the same pass the second finds nothing to do.
 */
public final class DynamicPass {
    private final TableMetadata table;
    private final Instant now;
    private final PartitionColumns values;
    private final Optional<DynamicRule> rule;

    DynamicPass(TableMetadata table, Instant now) {
        this.table = table;
        this.now = now;
        values = new PartitionColumns(table.definition());
        rule = DynamicRule.of(table.definition()).filter(DynamicRule::enabled);
    }

    /** Commits a pass, if the table has a rule and the pass changes anything. */
    public static void run(Table table, Settings settings) {
        table.commit(
                head -> {
                    if (!managed(head.definition())
                            || !settings.isOn(Setting.DYNAMIC_PARTITION_ENABLE)) {
                        return Optional.empty();
                    }
                    Table.Change change =
                            new DynamicPass(head.metadata(), table.clock().instant())
                                    .change(head.ledger());
                    if (change.metadata().equals(head.metadata())
                            && head.ledger().equals(change.ledger())) {
                        return Optional.empty();
                    }
                    boolean drops =
                            Objects.requireNonNull(change.ledger()).recycled().size()
                                    > head.recycled().size();
                    return Optional.of(drops ? change : change.asUpkeep());
                });
    }

    /**
     * The change that creates or alters a table: it checks the properties, stores the time zone and
     * makes a pass.
     */
    public static Table.Change define(
            TableMetadata table, Ledger ledger, Clock clock, Settings settings) {
        TableDefinition definition = table.definition();
        DynamicProperties properties = new DynamicProperties(definition);
        boolean retains = properties.retentionCount().isPresent();
        Optional<DynamicRule> enabled = properties.rule().filter(DynamicRule::enabled);
        enabled.ifPresent(rule -> check(rule, properties, settings));
        if (properties.rule().isEmpty() && !retains) {
            return Table.Change.of(table, ledger);
        }
        Map<String, String> stored = new LinkedHashMap<>(definition.properties());
        stored.putIfAbsent(DynamicProperties.TIME_ZONE, clock.getZone().getId());
        TableMetadata zoned = table.withDefinition(definition.withProperties(stored));
        Ledger updated = ledger.withLastPass(new Ledger.Pass(clock.millis(), 0, ""));
        return settings.isOn(Setting.DYNAMIC_PARTITION_ENABLE)
                ? new DynamicPass(zoned, clock.instant()).change(updated)
                : Table.Change.of(zoned, updated);
    }

    List<Partition> expired() {
        DynamicProperties properties = new DynamicProperties(table.definition());
        OptionalInt kept = properties.retentionCount();
        if (kept.isPresent()) {
            List<Partition> past = endedBy(LocalDateTime.ofInstant(now, properties.zone()));
            return past.subList(0, Math.max(0, past.size() - kept.getAsInt()));
        }
        return rule
                .flatMap(dynamic -> dynamic.expiry(now))
                .map(this::endedBy)
                .orElse(List.of())
                .stream()
                .filter(partition -> !reserved(partition.bounds()))
                .toList();
    }

    private static boolean managed(TableDefinition table) {
        return table.properties().containsKey(DynamicProperties.TIME_ZONE);
    }

    private static void check(DynamicRule rule, DynamicProperties properties, Settings settings) {
        long count = (long) rule.end() - rule.first();
        long limit =
                Math.min(settings.number(Setting.MAX_DYNAMIC_PARTITION_NUM), Bounds.MAX_PARTITIONS);
        if (count > limit) {
            throw new UserError(
                    "Too many dynamic partitions: %d. Limit: %d. Ask for fewer, or raise %s."
                            .formatted(count, limit, Setting.MAX_DYNAMIC_PARTITION_NUM));
        }
        if (properties.retentionCount().isPresent()) {
            throw new UserError(
                    "A table cannot have both %s and dynamic partitions. Keep one of them."
                            .formatted(DynamicProperties.RETENTION_COUNT));
        }
    }

    private Table.Change change(Ledger ledger) {
        PartitionSet partitions = new PartitionSet(table);
        List<Partition> expired = expired();
        expired.forEach(partitions::remove);
        String problem =
                rule.map(
                                dynamic ->
                                        create(
                                                dynamic,
                                                partitions,
                                                table.partitions().size() - expired.size()))
                        .orElse("");
        TableMetadata next = partitions.metadata();
        Ledger.Pass last = Objects.requireNonNullElse(ledger.lastPass(), new Ledger.Pass(0, 0, ""));
        if (next.equals(table) && problem.equals(last.problem()) && last.ranAtMillis() != 0) {
            return Table.Change.of(table, ledger);
        }
        long millis = now.toEpochMilli();
        return Table.Change.of(
                next,
                ledger.recycling(expired, millis)
                        .withLastPass(new Ledger.Pass(last.updatedAtMillis(), millis, problem)));
    }

    /** Returns why a partition was not created, or nothing. */
    private String create(DynamicRule dynamic, PartitionSet partitions, int existing) {
        String problem = "";
        int count = existing;
        for (DynamicRule.Period period : dynamic.wanted(now)) {
            Bounds bounds = values.range(period.from(), period.to());
            if (partitions.overlapping(bounds).stream()
                    .anyMatch(other -> other.bounds().equals(bounds))) {
                continue;
            }
            if (count >= Bounds.MAX_PARTITIONS) {
                return "The table has %d partitions, which is the limit.".formatted(count);
            }
            Optional<String> conflict = partitions.conflict(dynamic.name(period), bounds);
            if (conflict.isEmpty()) {
                partitions.create(dynamic.name(period), bounds, dynamic.buckets());
                count++;
            } else if (problem.isEmpty()) {
                problem = conflict.get();
            }
        }
        return problem;
    }

    /** The oldest first. */
    private List<Partition> endedBy(LocalDateTime time) {
        long limit = values.value(time);
        return table.partitions().stream()
                .filter(partition -> partition.bounds().upper().get(0) <= limit)
                .toList();
    }

    private boolean reserved(Bounds bounds) {
        return rule.orElseThrow().reserved().stream()
                .anyMatch(
                        period ->
                                bounds.lower().get(0) <= values.value(period.to())
                                        && values.value(period.from()) < bounds.upper().get(0));
    }
}
