package dev.mullion.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.terminal.ProgressLine.Figures;
import dev.mullion.cli.terminal.ProgressLine.When;
import dev.mullion.store.lease.Lease;
import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ProgressLineTest {
    private static final String ERASE = "\r\033[K";

    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();

    @Test
    @Timeout(120)
    void messagesAndResultsTakeTheLinesPlace() throws Exception {
        ProgressLine line = new ProgressLine(screen, true);
        line.show(When.AUTO);
        Lease statement = line.follow();
        try (statement) {
            awaitLine();
            line.betweenMessages().write("Warning\n".getBytes(UTF_8));
            awaitLine();
            line.beforeResults(screen).write("result\n".getBytes(UTF_8));
        }
        String drawn = "(\r\033\\[K[1-9]\\d*\\.\\d s[^\r\n]*)+\r\033\\[K";
        assertThat(screen.toString(UTF_8)).matches(drawn + "Warning\n" + drawn + "result\n");
    }

    @Test
    void aPipeGetsNothingUnasked() {
        ProgressLine pipe = new ProgressLine(screen, false);
        pipe.show(When.AUTO);
        ProgressLine terminal = new ProgressLine(screen, true);
        terminal.show(When.NEVER);
        assertThat(pipe.follow()).isSameAs(Lease.NONE);
        assertThat(terminal.follow()).isSameAs(Lease.NONE);
    }

    @Test
    void figuresAreThoseOfTheStatement() {
        Figures start = new Figures(0, 10, 50, 7);
        assertThat(new Figures(1_500_000_000, 10, 50, 7).since(start)).isEqualTo("1.5 s");
        assertThat(new Figures(2_000_000_000, 1_010, 4_050, 907).since(start))
                .isEqualTo("2.0 s, read 1,000 of 4,000 rows (25%), wrote 900");
    }

    private void awaitLine() throws InterruptedException {
        while (!screen.toString(UTF_8).replaceFirst("(?s).*\n", "").startsWith(ERASE)) {
            Thread.sleep(20);
        }
    }
}
