package dev.mullion.columnar.bitmap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.mullion.columnar.UserError;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HllTest {
    private final HllHash hash = new HllHash();

    @Test
    void givesTheBytesThatDorisDocuments() {
        assertThat(Base64.getEncoder().encodeToString(Hll.of(ofText("abc")).toBytes()))
                .isEqualTo("AQEC5XSzrpDsdw==");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 7, -7, 12345678, 123456789012L, Long.MAX_VALUE, Long.MIN_VALUE})
    void hashesAnIntegerAsItsText(long value) {
        assertThat(hash.ofInteger(value)).isEqualTo(ofText(Long.toString(value)));
    }

    @ParameterizedTest
    @CsvSource({"0,0,0", "160,1,0", "161,2,2", "3000,2,2", "30000,3,2", "55000,3,2", "900000,3,3"})
    void estimatesAlikeHoweverItWasMerged(int items, byte code, int percent) throws IOException {
        Hll whole = new Hll();
        Hll[] parts = {new Hll(), new Hll(), new Hll()};
        for (int item = 0; item < items; item++) {
            whole.add(hash.ofInteger(item));
            parts[item % 2].add(hash.ofInteger(item));
            parts[2].add(hash.ofInteger(item % 100));
        }
        Hll merged = Hll.read(parts[2].toBytes());
        merged.addAll(parts[0]);
        merged.addAll(Hll.read(new DataInputStream(new ByteArrayInputStream(parts[1].toBytes()))));
        assertThat(merged.toBytes()).startsWith(code).isEqualTo(whole.toBytes());
        assertThat(merged.cardinality())
                .isEqualTo(whole.cardinality())
                .isCloseTo(items, withinPercentage(percent));
    }

    @ParameterizedTest
    @CsvSource({
        "04, type code 4",
        "01 02 0000000000000000, end too early",
        "02 ffffffff, end too early",
        "02 01000000 0040 01, out of range",
        "02 01000000 0000 80, out of range",
        "03 00, end too early"
    })
    void namesTheDamage(String bytes, String message) {
        assertThatThrownBy(() -> Hll.read(Bitmap64Test.hex(bytes)))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(message);
    }

    private static long ofText(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return HllHash.of(bytes, 0, bytes.length);
    }
}
