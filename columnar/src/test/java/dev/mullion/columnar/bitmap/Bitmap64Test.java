package dev.mullion.columnar.bitmap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.roaringbitmap.RoaringBitmap;

class Bitmap64Test {
    private final Random random = new Random(7);

    @Test
    void readsAndWritesDorisBytes() {
        assertThat(base64(Bitmap64.EMPTY)).isEqualTo("AA==");
        assertThat(base64(Bitmap64.of(1))).isEqualTo("AQEAAAA=");
        assertThat(base64(Bitmap64.of(1L << 32))).isEqualTo("AwAAAAABAAAA");
        assertThat(base64(Bitmap64.of(9999999, 1)))
                .isEqualTo("AjowAAACAAAAAAAAAJgAAAAYAAAAGgAAAAEAf5Y=");
        assertThat(members(Bitmap64.read(Base64.getDecoder().decode("BQIBAAAAAAAAAH+WmAAAAAAA"))))
                .containsExactly(1L, 9999999L);
        assertThat(members(Bitmap64.read(hex("0a 02000000 ffffffffffffffff 0300000000000000"))))
                .containsExactly(3L, -1L);
        String seven = "3a300000 01000000 00000000 10000000 0700";
        assertThat(Bitmap64.of(7, (2L << 32) + 7).toBytes())
                .isEqualTo(hex("04 02 00000000" + seven + "02000000" + seven));
    }

    @Test
    void readsWhatRoaringWrites() {
        RoaringBitmap theirs = RoaringBitmap.bitmapOfRange(70_000, 300_000);
        random.ints(20_000, 0, 65_536).forEach(theirs::add);
        random.ints(50).forEach(theirs::add);
        theirs.runOptimize();
        byte[] bytes = new byte[1 + theirs.serializedSizeInBytes()];
        theirs.serialize(ByteBuffer.wrap(bytes).put((byte) 2));
        assertThat(members(Bitmap64.read(bytes)))
                .isEqualTo(theirs.stream().mapToObj(Integer::toUnsignedLong).toList());
    }

    @Test
    void agreesWithASortedSet() throws IOException {
        for (int round = 0; round < 120; round++) {
            NavigableSet<Long> left = randomSet();
            NavigableSet<Long> right = randomSet();
            Bitmap64 a = bitmapOf(left);
            Bitmap64 b = Bitmap64.read(bitmapOf(right).toBytes());
            NavigableSet<Long> union = new TreeSet<>(left);
            union.addAll(right);
            assertHolds(a.or(b), List.copyOf(union));
            assertHolds(a.and(b), left.stream().filter(right::contains).toList());
            assertHolds(a.andNot(b), left.stream().filter(x -> !right.contains(x)).toList());
            assertHolds(
                    a.xor(b),
                    union.stream().filter(x -> left.contains(x) != right.contains(x)).toList());
            assertThat(a.andCardinality(b)).isEqualTo(a.and(b).cardinality());
            int rank = random.nextInt(left.size() + 2);
            int count = random.nextInt(9000);
            assertHolds(a.slice(rank, count), left.stream().skip(rank).limit(count).toList());
            byte[] bytes = a.toBytes();
            for (long probe : union) {
                boolean expected = left.contains(probe);
                if (a.contains(probe) != expected
                        || Bitmap64.contains(bytes, 0, bytes.length, probe) != expected) {
                    throw new AssertionError(probe + " in round " + round);
                }
            }
        }
    }

    @Test
    void aBuilderUnitesWhateverItIsGiven() throws IOException {
        for (int round = 0; round < 15; round++) {
            BitmapBuilder builder = new BitmapBuilder();
            TreeSet<Long> union = new TreeSet<>(Long::compareUnsigned);
            for (int parts = random.nextInt(20); parts > 0; parts--) {
                NavigableSet<Long> part = randomSet();
                union.addAll(part);
                Bitmap64 bitmap = bitmapOf(part);
                BitmapBuilder other = new BitmapBuilder();
                switch (random.nextInt(4)) {
                    case 0 -> part.descendingSet().forEach(builder::add);
                    case 1 -> builder.addEncoded(bitmap.toBytes(), 0, bitmap.toBytes().length);
                    case 2 -> builder.addAll(bitmap);
                    default -> part.forEach(other::add);
                }
                builder.addAll(other);
                assertThat(members(bitmap)).isEqualTo(List.copyOf(part));
            }
            assertHolds(Bitmap64.read(builder.toBytes()), List.copyOf(union));
        }
    }

    @Test
    void repeatsTakeNoRoom() {
        BitmapBuilder builder = new BitmapBuilder();
        random.longs(100_000, 0, 5).forEach(builder::add);
        assertThat(builder.byteSize()).isLessThan(400);
    }

    @ParameterizedTest
    @CsvSource({
        "'', they end too early",
        "0c, their type code 12",
        "01 01000000 00, more bytes follow",
        "0a ffffffff, they end too early",
        "04 ffffffffff, too many groups",
        "02 3a300000 ffffff7f, too many containers",
        "02 00000000, no Roaring bitmap",
        "02 3b300100 02 00000100 01000000 0200 0100 0100 0000 0000, members are out of order",
        "02 3b300000 01 00000500 0100 feff 0500, runs overlap",
        "02 3b300000 01 00000500 0100 0000 0100, size is wrong"
    })
    void namesTheDamage(String bytes, String message) {
        assertThatThrownBy(() -> Bitmap64.read(hex(bytes)))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(message);
    }

    @Test
    void aFalseLengthMeetsTheEndOfAStream() {
        assertThatThrownBy(() -> Bitmap64.read(stream(hex("02 3a300000 00000100"))))
                .isInstanceOf(EOFException.class);
    }

    @Test
    void changedBytesGiveASoundSetOrAUserError() {
        int refused = 0;
        for (int round = 0; round < 100; round++) {
            byte[] sound = bitmapOf(randomSet()).toBytes();
            for (int attempt = 0; attempt < 30; attempt++) {
                byte[] bytes = sound.clone();
                bytes[random.nextInt(Math.min(bytes.length, 60))] = (byte) random.nextInt();
                try {
                    Bitmap64 set = Bitmap64.read(bytes);
                    assertThat(Bitmap64.read(set.toBytes()).andCardinality(set))
                            .isEqualTo(set.cardinality());
                } catch (UserError expected) {
                    refused++;
                }
            }
        }
        assertThat(refused).isBetween(500, 2900);
    }

    /** Sparse, dense and consecutive members, below and above 2^32 and 2^63. */
    private NavigableSet<Long> randomSet() {
        TreeSet<Long> set = new TreeSet<>(Long::compareUnsigned);
        for (int part = random.nextInt(4); part > 0; part--) {
            long base = new long[] {0, 0, 65_000, (1L << 32) - 50, -400_000}[random.nextInt(5)];
            int count = new int[] {1, 3, 40, 700, 6000}[random.nextInt(5)];
            LongStream members =
                    switch (random.nextInt(5)) {
                        case 0 -> LongStream.range(0, count);
                        case 3 -> random.longs(count, 0, 1L << 31);
                        case 1 -> random.longs(count, 0, 3L * count);
                        case 2 -> random.longs(count, 0, 400_000);
                        default -> random.longs(Math.min(count, 200));
                    };
            members.forEach(member -> set.add(base + member));
        }
        return set;
    }

    private static void assertHolds(Bitmap64 bitmap, List<Long> expected) throws IOException {
        assertThat(members(bitmap)).isEqualTo(expected);
        byte[] bytes = bitmap.toBytes();
        BitmapBuilder builder = new BitmapBuilder();
        expected.forEach(builder::add);
        assertThat(bytes).isEqualTo(builder.toBytes());
        DataInputStream in = stream(Arrays.copyOf(bytes, bytes.length + 3));
        assertThat(Bitmap64.read(in).cardinality()).isEqualTo(expected.size());
        assertThat(in.available()).isEqualTo(3);
    }

    private static Bitmap64 bitmapOf(Iterable<Long> members) {
        BitmapBuilder builder = new BitmapBuilder();
        members.forEach(builder::add);
        return builder.build();
    }

    private static List<Long> members(Bitmap64 bitmap) {
        List<Long> members = new ArrayList<>();
        bitmap.iterator().forEachRemaining((long member) -> members.add(member));
        return members;
    }

    private static DataInputStream stream(byte[] bytes) {
        return new DataInputStream(new ByteArrayInputStream(bytes));
    }

    private static String base64(Bitmap64 bitmap) {
        return Base64.getEncoder().encodeToString(bitmap.toBytes());
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }
}
