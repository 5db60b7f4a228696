package dev.mullion.udf.collation;

import dev.mullion.columnar.text.Collation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** How one collation compares strings. Safe for many threads. */
public final class TextOrder {
    private static final Map<Collation, TextOrder> ORDERS = new ConcurrentHashMap<>();
    private static final int COMMON_CHARACTERS = 0x100;
    private static final char LEVEL_SEPARATOR = 1;

    // What follows a space in a padded key, by how the next other weight compares with a space.
    private static final char THEN_LESS = 1;
    private static final char THEN_SPACES = 2;
    private static final char THEN_GREATER = 3;

    private final boolean padsSpaces;
    private final boolean likeTellsEmojiApart;
    private final int levels;
    private final IntFunction<List<Weight>> source;
    private final List<List<Weight>> common;
    private final Map<Integer, List<Weight>> rare = new ConcurrentHashMap<>();
    private final Map<List<Weight>, Integer> representatives = new ConcurrentHashMap<>();

    private TextOrder(Collation collation) {
        padsSpaces = collation.padsSpaces();
        likeTellsEmojiApart = collation.name().endsWith("_UNICODE_CI");
        levels =
                switch (collation) {
                    case UTF8MB4_0900_AS_CS -> 3;
                    case UTF8MB4_0900_AS_CI -> 2;
                    default -> 1;
                };
        source = source(collation);
        common = IntStream.range(0, COMMON_CHARACTERS).mapToObj(this::weigh).toList();
    }

    public static TextOrder named(String collation) {
        return ORDERS.computeIfAbsent(Collation.named(collation), TextOrder::new);
    }

    /** Text whose order by code point is the order of the strings in this collation. */
    public String key(String text) {
        List<Weight> weights = weights(text);
        StringBuilder key = new StringBuilder(text.length() + 2);
        if (padsSpaces) {
            appendPadded(key, weights);
        } else {
            append(key, weights, Weight::letter);
        }
        if (levels > 1) {
            append(key.append(LEVEL_SEPARATOR), weights, Weight::accent);
        }
        if (levels > 2) {
            append(key.append(LEVEL_SEPARATOR), weights, Weight::form);
        }
        return key.toString();
    }

    /** Whether the strings are equal, with trailing spaces counted in any collation. */
    public boolean sameUnpadded(String left, String right) {
        return weights(left).equals(weights(right));
    }

    /** A character that is the same for all that LIKE takes for this one. */
    public int representative(int character) {
        if (likeTellsEmojiApart && Character.isSupplementaryCodePoint(character)) {
            return character;
        }
        return representatives.computeIfAbsent(weights(character), weights -> character);
    }

    /** How many characters precede the first place whose weights begin with the part's, or -1. */
    public int find(String part, String text) {
        List<Weight> wanted = weights(part);
        List<Weight> all = weights(text);
        int[] characters = text.codePoints().toArray();
        for (int place = 0, at = 0;
                place < characters.length;
                at += weights(characters[place++]).size()) {
            if (all.subList(at, Math.min(at + wanted.size(), all.size())).equals(wanted)) {
                return place;
            }
        }
        return part.isEmpty() ? 0 : -1;
    }

    /** Sorts as if endless spaces followed, although a tab, for one, is less than a space. */
    private void appendPadded(StringBuilder key, List<Weight> weights) {
        String space = weights(' ').get(0).letter();
        int spaces = 0;
        for (Weight weight : weights) {
            if (weight.letter().equals(space)) {
                spaces++;
                continue;
            }
            for (; spaces > 0; spaces--) {
                key.append(space)
                        .append(weight.letter().compareTo(space) < 0 ? THEN_LESS : THEN_GREATER);
            }
            key.append(weight.letter());
        }
        key.append(space).append(THEN_SPACES);
    }

    private static void append(
            StringBuilder key, List<Weight> weights, Function<Weight, String> level) {
        for (Weight weight : weights) {
            key.append(level.apply(weight));
        }
    }

    private List<Weight> weights(String text) {
        List<Weight> all = new ArrayList<>(text.length());
        for (int at = 0; at < text.length(); ) {
            int character = text.codePointAt(at);
            List<Weight> own = weights(character);
            for (int i = 0; i < own.size(); i++) {
                all.add(own.get(i));
            }
            at += Character.charCount(character);
        }
        return all;
    }

    /** Remembers only the first plane, which bounds the memory. */
    private List<Weight> weights(int character) {
        if (character < COMMON_CHARACTERS) {
            return common.get(character);
        }
        return Character.isBmpCodePoint(character)
                ? rare.computeIfAbsent(character, this::weigh)
                : weigh(character);
    }

    private List<Weight> weigh(int character) {
        return source.apply(character).stream()
                .map(weight -> weight.upTo(levels))
                .filter(Weight::counts)
                .toList();
    }

    private static IntFunction<List<Weight>> source(Collation collation) {
        return switch (collation) {
            case UTF8MB4_0900_AI_CI, UTF8MB4_0900_AS_CI, UTF8MB4_0900_AS_CS ->
                    UnicodeWeights.version9();
            case UTF8MB4_UNICODE_CI, UTF8MB3_UNICODE_CI -> UnicodeWeights.version4();
            case UTF8MB4_GENERAL_CI, UTF8MB3_GENERAL_CI, ASCII_GENERAL_CI ->
                    single(SimpleWeights::general);
            case LATIN1_SWEDISH_CI -> single(SimpleWeights::swedish);
            case LATIN1_BIN -> single(SimpleWeights::latin1);
            case BINARY, UTF8MB4_0900_BIN, UTF8MB4_BIN, UTF8MB3_BIN, ASCII_BIN ->
                    single(IntUnaryOperator.identity());
        };
    }

    private static IntFunction<List<Weight>> single(IntUnaryOperator weight) {
        return character -> List.of(Weight.of(weight.applyAsInt(character)));
    }
}
