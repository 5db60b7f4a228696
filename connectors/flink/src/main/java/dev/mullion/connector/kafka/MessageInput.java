package dev.mullion.connector.kafka;

import dev.mullion.columnar.block.Block;
import dev.mullion.connector.message.MessageReader;
import dev.mullion.connector.sink.LoadFeed;
import dev.mullion.store.Warehouse;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.load.LoadWriter;
import dev.mullion.store.load.RowProblems;
import dev.mullion.store.routine.Advance;
import dev.mullion.store.routine.BadRows;
import dev.mullion.store.routine.Counts;
import dev.mullion.store.routine.Progress;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.table.Table;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** One worker's way from messages to rows, and its account of what became of each. */
final class MessageInput implements LoadFeed.Input<Fetched>, MessageReader.Listener {
    private static final int BLOCK_ROWS = BlockReader.BLOCK_ROWS;
    private static final int BLOCK_BYTES = 4 << 20;
    private static final int IDLE_TICKS_BETWEEN_LOOKS = 10;

    private final MessageFeed feed;
    private final LoadWriter writer;
    private final Table table;
    private final MessageReader reader;
    private final Mapper mapper;
    private final BadRows badRows;
    private final long startNanos = System.nanoTime();

    /** The message of each row of the block. */
    private final List<ConsumerRecord<byte[], byte[]>> sources = new ArrayList<>();

    private RowProblems problems = new RowProblems(BLOCK_ROWS);
    private long blockBytes;
    private @Nullable ConsumerRecord<byte[], byte[]> message;
    private boolean messageHasRows;

    private Map<Integer, Advance.Span> offsets = new TreeMap<>();
    private Counts counts = Counts.NONE;
    private long deliveredNanos = startNanos;
    private int idleTicks;

    MessageInput(MessageFeed feed, LoadPlan plan, LoadWriter writer) {
        this.feed = feed;
        this.writer = writer;
        table = new Warehouse(plan.warehouse(), Clock.systemUTC()).table(plan.tableId());
        reader =
                feed.format()
                        .open(
                                feed.mapping().fields(),
                                feed.mapping().earlierFields(),
                                plan.options().zone());
        mapper = new Mapper(feed.mapping(), plan.options().zone());
        badRows = new BadRows(plan.warehouse(), feed.run().job());
    }

    @Override
    public void add(Fetched fetched) throws IOException {
        long bytes = 0;
        long empty = 0;
        for (ConsumerRecord<byte[], byte[]> next : fetched.messages()) {
            message = next;
            messageHasRows = false;
            byte[] value = next.value();
            if (value != null) {
                reader.read(value, this);
                bytes += value.length;
                blockBytes += value.length;
            }
            empty += messageHasRows ? 0 : 1;
            if (blockBytes >= BLOCK_BYTES) {
                flush();
            }
        }
        counts = counts.plus(new Counts(0, 0, 0, 0, empty, bytes));
        offsets.merge(
                fetched.partition(),
                new Advance.Span(fetched.from(), fetched.to()),
                (earlier, later) -> new Advance.Span(earlier.from(), later.to()));
    }

    @Override
    public void added(@Nullable String problem) throws IOException {
        messageHasRows = true;
        if (problem != null) {
            problems.add(sources.size(), problem);
        }
        sources.add(message);
        if (sources.size() == BLOCK_ROWS) {
            flush();
        }
    }

    @Override
    public void flush() throws IOException {
        blockBytes = 0;
        if (sources.isEmpty()) {
            return;
        }
        Mapper.Mapped mapped = mapper.map(reader.build(), problems);
        write(mapped.block(feed.mapping().outputs()), mapped.origins);
        int errors = 0;
        for (int row = 0; !problems.isEmpty() && row < sources.size(); row++) {
            String problem = problems.get(row);
            if (problem != null) {
                ConsumerRecord<byte[], byte[]> source = sources.get(row);
                badRows.add(source.partition(), source.offset(), problem, source.value());
                errors++;
            }
        }
        int loaded = sources.size() - errors - mapped.unselected;
        counts =
                counts.plus(
                        new Counts(loaded, errors, mapped.unselected, mapped.nulledValues, 0, 0));
        sources.clear();
        problems = new RowProblems(BLOCK_ROWS);
    }

    /** Nothing waits in a run's first interval, so that a new job shows its rows at once. */
    @Override
    public boolean holdsBack() {
        Batching limits = feed.batching();
        long interval = TimeUnit.SECONDS.toNanos(limits.seconds());
        long now = System.nanoTime();
        return !offsets.isEmpty()
                && now - startNanos > interval
                && now - deliveredNanos < interval - KafkaLoad.TICK.toNanos() / 2
                && limits.seconds() > KafkaLoad.TICK.toSeconds()
                && counts.rows() < limits.rows()
                && counts.bytes() < limits.bytes();
    }

    @Override
    public @Nullable Advance advance() throws IOException {
        if (offsets.isEmpty()) {
            if (++idleTicks % IDLE_TICKS_BETWEEN_LOOKS == 0) {
                endIfSuperseded();
            }
            return null;
        }
        Advance advance = new Advance(feed.run(), offsets, counts, badRows.finish());
        offsets = new TreeMap<>();
        counts = Counts.NONE;
        deliveredNanos = System.nanoTime();
        return advance;
    }

    @Override
    public void close() throws IOException {
        badRows.discard();
    }

    /** On a cluster a job outlives the process that started it, and an idle one never commits. */
    private void endIfSuperseded() {
        Progress.of(feed.run(), LeaseScope.call(table::snapshot).metadata().progress());
    }

    private void write(Block rows, int[] origins) throws IOException {
        if (rows.rows() == 0) {
            return;
        }
        RowProblems unfit = new RowProblems(rows.rows());
        writer.writeFitting(rows, unfit);
        for (int row = 0; !unfit.isEmpty() && row < rows.rows(); row++) {
            String problem = unfit.get(row);
            if (problem != null) {
                problems.add(origins[row], problem);
            }
        }
    }
}
