package dev.mullion.connector.kafka;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.index.Projector;
import dev.mullion.store.load.Conversion;
import dev.mullion.store.load.RowProblems;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Mapping} at work. A value that cannot be made spoils its row only if a filter or the
 * table needs it, so a row that WHERE leaves out need not fit.
 */
final class Mapper {
    private final Mapping mapping;
    private final List<Consumer<Mapped>> steps = new ArrayList<>();

    /** A block on its way through the steps. Problems are numbered by the rows that were read. */
    static final class Mapped {
        /** For each row that was read, why it cannot be loaded. */
        final RowProblems problems;

        /** For each row that is left, which of those that were read it is. */
        int[] origins;

        int unselected;
        int nulledValues;

        private final int read;
        private final List<Column> values;
        private final List<RowProblems> valueProblems = new ArrayList<>();

        private Mapped(Block fields, RowProblems malformed) {
            read = fields.rows();
            problems = malformed;
            origins = Columns.sequence(0, read);
            values = new ArrayList<>(List.of(fields.columns()));
            values.forEach(field -> valueProblems.add(new RowProblems(read)));
        }

        Block block(int[] wanted) {
            return new Block(
                    origins.length,
                    Arrays.stream(wanted).mapToObj(values::get).toArray(Column[]::new));
        }

        /** Notes the problems of some values, for the rows that are left. */
        private RowProblems noteProblems(RowProblems into, int... sources) {
            for (int source : sources) {
                RowProblems known = valueProblems.get(source);
                for (int at = 0; !known.isEmpty() && at < origins.length; at++) {
                    String problem = known.get(origins[at]);
                    if (problem != null) {
                        into.add(origins[at], problem);
                    }
                }
            }
            return into;
        }

        private void add(Column value, RowProblems its) {
            values.add(value);
            valueProblems.add(its);
        }

        private void keep(IntPredicate wanted) {
            int[] rows = IntStream.range(0, origins.length).filter(wanted).toArray();
            if (rows.length < origins.length) {
                values.replaceAll(value -> value.gather(rows));
                int[] before = origins;
                origins = Arrays.stream(rows).map(row -> before[row]).toArray();
            }
        }

        private void dropSpoiled() {
            if (!problems.isEmpty()) {
                keep(row -> problems.get(origins[row]) == null);
            }
        }
    }

    Mapper(Mapping mapping, ZoneId zone) {
        this.mapping = mapping;
        for (Mapping.Step step : mapping.steps()) {
            steps.add(
                    step instanceof Mapping.Compute compute
                            ? new Computing(compute)
                            : new Converting((Mapping.Convert) step, zone));
        }
    }

    /** The rows that are left have no problem. */
    Mapped map(Block fields, RowProblems malformed) {
        Mapped rows = new Mapped(fields, malformed);
        rows.dropSpoiled();
        steps.forEach(step -> step.accept(rows));
        rows.noteProblems(rows.problems, mapping.outputs());
        rows.dropSpoiled();
        return rows;
    }

    private static final class Computing implements Consumer<Mapped> {
        private final Mapping.Compute step;
        private Projector.Opened code;

        Computing(Mapping.Compute step) {
            this.step = step;
            code = step.code().open();
        }

        @Override
        public void accept(Mapped rows) {
            RowProblems problems = rows.noteProblems(new RowProblems(rows.read), step.inputs());
            Column value = compute(rows.block(step.inputs()), rows.origins, problems);
            rows.add(value, problems);
            if (step.filters()) {
                int last = rows.values.size() - 1;
                rows.noteProblems(rows.problems, last);
                rows.dropSpoiled();
                long[] holds = ((LongColumn) rows.values.get(last)).values();
                rows.keep(row -> holds[row] != 0);
                rows.unselected += holds.length - rows.origins.length;
            }
        }

        /** Finds the rows on which the expression fails by halving. */
        private Column compute(Block input, int[] origins, RowProblems problems) {
            int rows = origins.length;
            if (rows == 0) {
                return Columns.allNull(step.type().columnType(), 0);
            }
            try {
                return code.project(input).columns().get(0);
            } catch (RuntimeException failure) {
                // It may hold half of a result.
                code = step.code().open();
                if (rows == 1) {
                    problems.add(origins[0], "in " + step.place() + ", " + reason(failure));
                    return Columns.allNull(step.type().columnType(), 1);
                }
                int half = rows / 2;
                return Columns.concat(
                        List.of(
                                compute(
                                        input.slice(0, half),
                                        Arrays.copyOfRange(origins, 0, half),
                                        problems),
                                compute(
                                        input.slice(half, rows),
                                        Arrays.copyOfRange(origins, half, rows),
                                        problems)));
            }
        }

        private static String reason(RuntimeException failure) {
            return UserError.within(failure)
                    .map(Throwable::getMessage)
                    .orElseGet(() -> ExceptionUtils.getRootCauseMessage(failure))
                    .replaceFirst("\\.$", "");
        }
    }

    private static final class Converting implements Consumer<Mapped> {
        private static final int NULL_LENGTH = 4;

        private final Mapping.Convert step;
        private final Conversion conversion;
        private final boolean parses;

        Converting(Mapping.Convert step, ZoneId zone) {
            this.step = step;
            ColumnDefinition to = step.to();
            conversion = new Conversion(step.from(), to, zone);
            parses =
                    step.from().holdsText()
                            && !to.type().columnType().equals(step.from().columnType());
        }

        @Override
        public void accept(Mapped rows) {
            Column input = rows.values.get(step.input());
            if (parses) {
                input = Columns.alsoNullWhere(input, missing((BytesColumn) input));
            }
            RowProblems found = new RowProblems(rows.origins.length);
            Column output = conversion.convert(input, found);
            RowProblems problems = rows.noteProblems(new RowProblems(rows.read), step.input());
            for (int row = 0; !found.isEmpty() && row < rows.origins.length; row++) {
                String problem = found.get(row);
                if (problem != null && step.lenient() && parses && output.isNull(row)) {
                    rows.nulledValues++;
                } else if (problem != null) {
                    problems.add(rows.origins[row], problem);
                }
            }
            rows.add(output, problems);
        }

        /** Where no text is wanted, an empty field and the word NULL are no value. */
        private static boolean @Nullable [] missing(BytesColumn text) {
            boolean[] flags = null;
            for (int row = 0; row < text.size(); row++) {
                int length = text.length(row);
                if (length == 0 || (length == NULL_LENGTH && saysNull(text, row))) {
                    flags = flags == null ? new boolean[text.size()] : flags;
                    flags[row] = true;
                }
            }
            return flags;
        }

        private static boolean saysNull(BytesColumn text, int row) {
            return text.data()[text.start(row)] > '9'
                    && new String(text.data(), text.start(row), NULL_LENGTH, StandardCharsets.UTF_8)
                            .equalsIgnoreCase("null");
        }
    }
}
