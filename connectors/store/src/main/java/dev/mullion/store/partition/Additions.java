package dev.mullion.store.partition;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.Bounds;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.Partitioning.Unit;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.upkeep.Setting;
import dev.mullion.store.upkeep.Settings;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;

/** Works out the names and bounds of written partitions, and adds them one after another. */
final class Additions {
    private final PartitionSet partitions;
    private final PartitionColumns values;
    private final Partitioning.Kind kind;
    private final int buckets;
    private final boolean ifNotExists;
    private final long batchLimit;

    Additions(TableMetadata table, int buckets, boolean ifNotExists, Settings settings) {
        partitions = new PartitionSet(table);
        values = partitions.values();
        kind = table.definition().partitioning().kind();
        this.buckets = buckets;
        this.ifNotExists = ifNotExists;
        batchLimit = settings.number(Setting.MAX_MULTI_PARTITION_NUM);
    }

    TableMetadata add(List<PartitionSpec> specs) {
        specs.forEach(this::add);
        return partitions.metadata();
    }

    private void add(PartitionSpec spec) {
        if (kind
                != (spec instanceof PartitionSpec.In
                        ? Partitioning.Kind.LIST
                        : Partitioning.Kind.RANGE)) {
            throw new UserError(
                    kind == Partitioning.Kind.LIST
                            ? "The table is partitioned by LIST, so a partition needs VALUES IN (...)."
                            : "The table is partitioned by RANGE, so a partition needs VALUES LESS THAN (...) or VALUES [(...), (...)).");
        }
        if (spec instanceof PartitionSpec.LessThan below) {
            add(below.name(), partitions.below(values.bound(below.upper())));
        } else if (spec instanceof PartitionSpec.Fixed fixed) {
            add(
                    fixed.name(),
                    Bounds.range(values.bound(fixed.lower()), values.bound(fixed.upper())));
        } else if (spec instanceof PartitionSpec.In list) {
            add(
                    list.name(),
                    Bounds.list(list.tuples().stream().map(values::tuple).distinct().toList()));
        } else {
            addBatch((PartitionSpec.Batch) spec);
        }
    }

    private void add(String name, Bounds bounds) {
        if (!ifNotExists || partitions.find(name).isEmpty()) {
            partitions.create(name, bounds, buckets);
        }
    }

    private void addBatch(PartitionSpec.Batch batch) {
        if (values.columns().size() > 1) {
            throw new UserError(
                    "FROM ... TO ... INTERVAL needs a table that is partitioned by one column.");
        }
        if (batch.step() < 1) {
            throw new UserError("The INTERVAL must be above 0, not %d.".formatted(batch.step()));
        }
        if (values.value(batch.from()) >= values.value(batch.to())) {
            throw new UserError(
                    "FROM ('%s') must be less than TO ('%s').".formatted(batch.from(), batch.to()));
        }
        String unit = batch.unit();
        if (values.type().holdsIntegers() != (unit == null)) {
            throw new UserError(
                    "The partition column is of type %s, so the INTERVAL %s."
                            .formatted(
                                    values.type(),
                                    unit == null ? "needs a unit, such as DAY" : "takes no unit"));
        }
        if (unit == null) {
            addNumbers(values.value(batch.from()), values.value(batch.to()), batch.step());
        } else {
            addPeriods(batch, PeriodNames.unit(unit, values.type()));
        }
    }

    private void addNumbers(long from, long to, long step) {
        long lower = from;
        for (int count = 1; lower < to; count++) {
            checkCount(count);
            long upper = Long.compareUnsigned(to - lower, step) <= 0 ? to : lower + step;
            add("p_" + lower + "_" + upper, Bounds.range(bound(lower), bound(upper)));
            lower = upper;
        }
    }

    private List<Long> bound(long number) {
        return values.bound(List.of(PartitionSpec.Value.of(Long.toString(number))));
    }

    /** Weeks, months and years after the first start at their natural boundary. */
    private void addPeriods(PartitionSpec.Batch batch, Unit unit) {
        LocalDateTime lower = values.time(batch.from());
        LocalDateTime to = values.time(batch.to());
        long step = Math.min(batch.step(), Duration.between(lower, to).toHours() + 2);
        for (int count = 1; lower.isBefore(to); count++) {
            checkCount(count);
            LocalDateTime start = unit == Unit.HOUR || unit == Unit.DAY ? lower : unit.floor(lower);
            LocalDateTime upper = Collections.min(List.of(unit.plus(start, step), to));
            add("p_" + PeriodNames.of(unit, lower, DayOfWeek.MONDAY), values.range(lower, upper));
            lower = upper;
        }
    }

    private void checkCount(int count) {
        if (count > batchLimit) {
            throw new UserError(
                    "FROM ... TO makes too many partitions: the limit is %d. Use a longer INTERVAL, or raise %s."
                            .formatted(batchLimit, Setting.MAX_MULTI_PARTITION_NUM));
        }
    }
}
