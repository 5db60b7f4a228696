package dev.mullion.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.routine.Advance;
import dev.mullion.store.routine.Counts;
import dev.mullion.store.routine.Progress;
import dev.mullion.store.routine.Run;
import dev.mullion.store.routine.Tolerance;
import dev.mullion.store.table.TableMetadata;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The checks in a commit that make a Routine Load exact, whoever else runs it. */
class ProgressTest {
    private static final List<ColumnDefinition> COLUMNS =
            List.of(ColumnDefinition.of("k", SqlType.INT));
    private static final Run RUN = new Run("1", "this", new Tolerance(1, 1, 100), COLUMNS);
    private static final Progress STARTED =
            Progress.NONE
                    .at(new Progress.Position("topic", "id", 0, Map.of(0, 0L)))
                    .runBy(new Progress.Runner("this", 1, 0, ""));

    @Test
    void refusesARepeatAndAGap() {
        Progress moved = after(STARTED, RUN, 0, 10, 0);
        assertThat(moved.position().offsets()).isEqualTo(Map.of(0, 10L));
        assertThatThrownBy(() -> after(moved, RUN, 0, 10, 0))
                .hasMessageContaining("not at offset 0");
        assertThatThrownBy(() -> after(moved, RUN, 11, 12, 0))
                .hasMessageContaining("not at offset 11");
    }

    @Test
    void refusesARunThatIsOutOfDate() {
        Run other = new Run("1", "other", RUN.tolerance(), COLUMNS);
        assertThatThrownBy(() -> after(STARTED, other, 0, 1, 0)).hasMessageContaining("taken over");
        Progress paused = STARTED.paused(new Progress.Pause("", 0, false));
        assertThatThrownBy(() -> after(paused, RUN, 0, 1, 0)).hasMessageContaining("paused");
        Run stale = new Run("1", "this", RUN.tolerance(), List.of());
        assertThatThrownBy(() -> after(STARTED, stale, 0, 1, 0)).hasMessageContaining("altered");
    }

    @Test
    void countsErrorsWithinAWindow() {
        Progress windowEnded = after(STARTED, RUN, 0, 100, 1);
        Progress oneInWindow = after(windowEnded, RUN, 100, 150, 1);
        assertThat(oneInWindow.pause()).isNull();
        assertThat(after(oneInWindow, RUN, 150, 151, 1).pause().reason())
                .contains("max_error_number (2 > 1)", "bad row at 150");
    }

    private static Progress after(Progress stored, Run run, long from, long to, int errors) {
        Advance advance =
                new Advance(
                        run,
                        Map.of(0, new Advance.Span(from, to)),
                        new Counts(to - from - errors, errors, 0, 0, 0, 0),
                        errors == 0 ? null : new Advance.Skipped("file", "bad row at " + from));
        TableMetadata table = TableMetadata.initial(TableDefinition.builder(COLUMNS).build());
        return Progress.after(Map.of("1", stored), List.of(advance), table, 0).get("1");
    }
}
