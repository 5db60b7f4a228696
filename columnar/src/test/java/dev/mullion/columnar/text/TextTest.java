package dev.mullion.columnar.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.ZoneId;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @ParameterizedTest
    @CsvSource({
        "2031-2-3, 2031-02-03 00:00:00.000000",
        "20310203, 2031-02-03 00:00:00.000000",
        "' 2031/02/03 ', 2031-02-03 00:00:00.000000",
        "69-1-2, 2069-01-02 00:00:00.000000",
        "700102, 1970-01-02 00:00:00.000000",
        "20310203040506, 2031-02-03 04:05:06.000000",
        "20310203T040506.5, 2031-02-03 04:05:06.500000",
        "2031-02-03T4:5, 2031-02-03 04:05:00.000000",
        "2031-12-31 23:59:59.9999995, 2032-01-01 00:00:00.000000",
        "2031-02-03 04:05:06Z, 2031-02-03 05:05:06.000000",
        "2031-07-03 04:05:06 -0530, 2031-07-03 11:35:06.000000",
        "0000-02-29 01:00:00, 0000-02-29 01:00:00.000000"
    })
    void readsDateTimes(String text, String printed) {
        assertThat(TimeText.formatDateTime(dateTime(text), 6)).isEqualTo(printed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "2031",
                "2031-02",
                "2031-02-29",
                "0000-00-00",
                "2031-13-01",
                "2031-02-033",
                "2031-02-03 24:00:00",
                "2031-02-03 04:60",
                "2031-02-03x",
                "2031-02-03 04:05:06+25",
                "3/2/2031"
            })
    void refusesWhatIsNoDate(String text) {
        assertThat(dateTime(text)).isEqualTo(TimeText.INVALID);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "", " ", "-", ".", "1e", "1e99999", "1 2", "12abc", "0x10", "1d", "--1", "1,000"
            })
    void refusesWhatIsNoNumber(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        assertThat(NumberText.parseLong(bytes, 0, bytes.length)).isEmpty();
        assertThat(NumberText.parseDouble(bytes, 0, bytes.length)).isEmpty();
        assertThat(NumberText.parseDecimal(bytes, 0, bytes.length)).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "2.0, 2",
        "0.1, 0.1",
        "1e14, 100000000000000",
        "1e15, 1e15",
        "-1.5e-7, -0.00000015",
        "1e-16, 1e-16",
        "2e23, 2e23",
        "123456789012345678, 1.2345678901234568e17"
    })
    void printsDoublesAsMySqlDoes(double value, String printed) {
        assertThat(NumberText.format(value)).isEqualTo(printed);
    }

    @Property(seed = "1")
    void longsReadBackAndNeverWrap(@ForAll long value) {
        byte[] text = (" " + value).getBytes(UTF_8);
        assertThat(NumberText.parseLong(text, 0, text.length)).hasValue(value);
        byte[] beyond = (value + "9223372036854775808").getBytes(UTF_8);
        assertThat(NumberText.parseLong(beyond, 0, beyond.length)).isEmpty();
    }

    @Property(seed = "2")
    void doublesAgreeWithJava(
            @ForAll long digits, @ForAll @IntRange(min = -30, max = 30) int scale) {
        BigDecimal exact = BigDecimal.valueOf(digits, scale);
        byte[] text = exact.toString().getBytes(UTF_8);
        double nearest = Double.parseDouble(exact.toString());
        assertThat(NumberText.parseDouble(text, 0, text.length)).hasValue(nearest);
        assertThat(NumberText.parseDecimal(text, 0, text.length)).isEqualTo(exact);
        assertThat(Double.parseDouble(NumberText.format(nearest))).isEqualTo(nearest);
    }

    @Property(seed = "3")
    void dateTimesReadBack(
            @ForAll @LongRange(min = -62_000_000_000_000_000L, max = 253_000_000_000_000_000L)
                    long micros) {
        assertThat(dateTime(TimeText.formatDateTime(micros, 6))).isEqualTo(micros);
    }

    private static long dateTime(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return TimeText.parseDateTime(bytes, 0, bytes.length, ZoneId.of("Europe/Berlin"));
    }
}
