package dev.mullion.store.lease;

import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Locks on an object store, as {@link Mark}s whose names tell what they hold. A taker writes its
 * mark and only then looks for others, so of two rivals at least one sees the other and backs off.
 * A mark lapses by the store's clock, on which all processes agree.
 */
record TimedLocks(ObjectStore store, Location directory, String name, Duration limit)
        implements Locks {
    private static final Pattern MARK =
            Pattern.compile("(\\w+)-(\\d{1,18})-(\\d{1,18})-(shared|sole)-(\\d{1,9})s-.*");

    /** A statement leases the same snapshot many times over, and one mark serves them all. */
    private static final Map<Share, Mark> SHARED = new ConcurrentHashMap<>();

    private record Share(TimedLocks locks, long number) {}

    private record Held(String file, long from, boolean shared) {}

    @Override
    public void create() {}

    @Override
    public Optional<Lease> share(long number) {
        Share share = new Share(this, number);
        return Optional.ofNullable(SHARED.get(share))
                .flatMap(Mark::join)
                .or(
                        () -> {
                            Mark mark = mark(number, number + 1, "shared");
                            Optional<Lease> lease =
                                    mark.place(
                                            () ->
                                                    held(number, number + 1).stream()
                                                            .allMatch(Held::shared),
                                            () -> SHARED.remove(share, mark));
                            lease.ifPresent(taken -> SHARED.put(share, mark));
                            return lease;
                        });
    }

    @Override
    public Optional<Lease> exclude(long from, long to) {
        Mark mark = mark(from, to, "sole");
        return isFree(from, to)
                ? mark.place(
                        () ->
                                held(from, to).stream()
                                        .allMatch(lock -> lock.file().equals(mark.name())),
                        () -> {})
                : Optional.empty();
    }

    @Override
    public boolean isFree(long from, long to) {
        return held(from, to).isEmpty();
    }

    @Override
    public long firstHeld(long from, long to) {
        return Math.max(from, held(from, to).stream().mapToLong(Held::from).min().orElse(to));
    }

    @Override
    public boolean writable() {
        return store.isWritable();
    }

    /** It varies, or two rivals could back off from each other for ever. */
    @Override
    public Duration pause() {
        return Duration.ofMillis(ThreadLocalRandom.current().nextInt(20, 200));
    }

    private Mark mark(long from, long to, String kind) {
        return new Mark(
                directory.resolve(
                        name
                                + "-"
                                + from
                                + "-"
                                + to
                                + "-"
                                + kind
                                + "-"
                                + limit.toSeconds()
                                + "s-"
                                + UUID.randomUUID()),
                limit);
    }

    /** The locks that reach into a range. Removes the marks that have lapsed. */
    private List<Held> held(long from, long to) {
        List<Held> held = new ArrayList<>();
        List<String> lapsed = new ArrayList<>();
        try {
            store.ages(directory.path())
                    .forEach(
                            (file, age) -> {
                                Matcher mark = MARK.matcher(file);
                                if (!mark.matches()) {
                                    return;
                                }
                                long first = Long.parseLong(mark.group(2));
                                if (age.toSeconds() > Long.parseLong(mark.group(5))) {
                                    lapsed.add(file);
                                } else if (mark.group(1).equals(name)
                                        && first < to
                                        && from < Long.parseLong(mark.group(3))) {
                                    held.add(new Held(file, first, mark.group(4).equals("shared")));
                                }
                            });
        } catch (IOException e) {
            throw FileErrors.unreadable(directory, e);
        }
        directory.deleteQuietly(lapsed);
        return held;
    }
}
