package dev.mullion.udf.collation;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import com.ibm.icu.text.CollationElementIterator;
import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RuleBasedCollator;
import com.ibm.icu.text.UnicodeSet;
import com.ibm.icu.util.ULocale;
import com.ibm.icu.util.VersionInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * The weights of the Unicode Collation Algorithm, from ICU. Like MySQL, this weighs each character
 * alone, and orders by code point both ideographs and whatever its version of Unicode lacks.
 */
final class UnicodeWeights implements IntFunction<List<Weight>> {
    private static final RuleBasedCollator ROOT =
            (RuleBasedCollator) Collator.getInstance(ULocale.ROOT).freeze();

    /** Where Unicode 4.0 differs from today's order, in common characters. */
    private static final String RULES_OF_4 =
            """
            &' '<'`'<<<｀<´<<<΄<˜<'^'<<<＾<¯<<<￣<‾<˘<˙<¨<˚<˝<¸<˛ &[before 1]'-'<\u00AD &⁋<©<® &'/'<⁄
            &a<æ<<<Æ &d<đ<<<Đ &ȡ<ð<<<Ð &ƕ<ħ<<<Ħ &l<<<ŀ/·<<<Ŀ/· &l<ł<<<Ł &o<ø<<<Ø &ƺ<ȝ<<<Ȝ
            &а<ӑ<<<Ӑ<ӓ<<<Ӓ &ә<ӛ<<<Ӛ &г<<ґ<<<Ґ &ԃ<ѓ<<<Ѓ &е<ӗ<<<Ӗ &ж<ӝ<<<Ӝ &ԅ<ӟ<<<Ӟ &ҋ<ӥ<<<Ӥ &і<ї<<<Ї
            &о<ӧ<<<Ӧ &ө<ӫ<<<Ӫ &ћ<ќ<<<Ќ &у<ў<<<Ў<ӱ<<<Ӱ<ӳ<<<Ӳ &ч<ӵ<<<Ӵ &ы<ӹ<<<Ӹ &э<ӭ<<<Ӭ &ѵ<ѷ<<<Ѷ
            &\u0E45<\u0E4C<\u0E4D &\u0EC4<\u0ECC<\u0ECD &' '<\u0640
            """
                    + georgianCapitals();

    private static final UnicodeSet COMMON_IDEOGRAPHS =
            new UnicodeSet(0x4E00, 0x9FFF, 0xF900, 0xFAFF).freeze();
    private static final UnicodeSet HANGUL_SYLLABLES = new UnicodeSet(0xAC00, 0xD7A3).freeze();
    private static final int REPLACEMENT = 0xFFFD;
    private static final int CONTINUATION = 0xC0;
    private static final int FORM_MASK = 0x3F;
    private static final Element FIRST_IDEOGRAPH = elements(ROOT, '一').get(0);

    private final RuleBasedCollator collator;
    private final VersionInfo version;

    /** What follows all of ICU's letters, whose weights are bytes. */
    private enum Tail {
        COMMON_IDEOGRAPH(0x100),
        RARE_IDEOGRAPH(0x101),
        UNKNOWN(0x102),
        LAST(0x103);

        private final int lead;

        Tail(int lead) {
            this.lead = lead;
        }

        String weight(int codePoint) {
            return Character.toString(lead) + Character.toString(codePoint);
        }
    }

    /** ICU's weights, each from the highest byte down. */
    private record Element(int letter, int accent, int form) {}

    /** Built only if a radical or a variant of an ideograph is met. */
    private static final class Ideographs {
        static final Map<Integer, Integer> BY_WEIGHT =
                new UnicodeSet()
                                .applyIntPropertyValue(UProperty.UNIFIED_IDEOGRAPH, 1)
                                .addAllTo(new ArrayList<String>())
                                .stream()
                                .map(text -> text.codePointAt(0))
                                .collect(
                                        Collectors.toUnmodifiableMap(
                                                each -> elements(ROOT, each).get(0).letter(),
                                                each -> each));
    }

    private UnicodeWeights(RuleBasedCollator collator, int version) {
        this.collator = collator;
        this.version = VersionInfo.getInstance(version);
    }

    static IntFunction<List<Weight>> version9() {
        UnicodeWeights weights = new UnicodeWeights(ROOT, 9);
        return character ->
                character == REPLACEMENT
                        ? plain(Tail.LAST.weight(character))
                        : weights.apply(character);
    }

    /** Here MySQL takes all characters beyond the first plane for one. */
    static IntFunction<List<Weight>> version4() {
        UnicodeWeights weights;
        try {
            weights = new UnicodeWeights(new RuleBasedCollator(RULES_OF_4), 4);
        } catch (Exception invalid) {
            throw new IllegalStateException(invalid);
        }
        return character -> {
            if (Character.isSupplementaryCodePoint(character)) {
                return plain(Tail.LAST.weight(REPLACEMENT));
            }
            return HANGUL_SYLLABLES.contains(character)
                    ? plain(Tail.UNKNOWN.weight(character))
                    : weights.apply(character);
        };
    }

    @Override
    public List<Weight> apply(int character) {
        int type = UCharacter.getType(character);
        if (type == UCharacter.UNASSIGNED
                || type == UCharacter.PRIVATE_USE
                || UCharacter.getAge(character).compareTo(version) > 0) {
            return plain(Tail.UNKNOWN.weight(character));
        }
        if (UCharacter.hasBinaryProperty(character, UProperty.UNIFIED_IDEOGRAPH)) {
            return plain(ideograph(character));
        }
        return elements(collator, character).stream()
                .map(each -> new Weight(letter(each), bytes(each.accent()), bytes(each.form())))
                .toList();
    }

    private static String letter(Element element) {
        Integer ideograph =
                Integer.compareUnsigned(element.letter(), FIRST_IDEOGRAPH.letter()) < 0
                        ? null
                        : Ideographs.BY_WEIGHT.get(element.letter());
        return ideograph == null ? bytes(element.letter()) : ideograph(ideograph);
    }

    private static String ideograph(int character) {
        return (COMMON_IDEOGRAPHS.contains(character) ? Tail.COMMON_IDEOGRAPH : Tail.RARE_IDEOGRAPH)
                .weight(character);
    }

    private static List<Weight> plain(String letter) {
        return List.of(
                new Weight(letter, bytes(FIRST_IDEOGRAPH.accent()), bytes(FIRST_IDEOGRAPH.form())));
    }

    /** ICU hands out a long element in two halves. */
    private static List<Element> elements(RuleBasedCollator collator, int character) {
        List<Element> elements = new ArrayList<>();
        CollationElementIterator halves =
                collator.getCollationElementIterator(Character.toString(character));
        for (int half = halves.next();
                half != CollationElementIterator.NULLORDER;
                half = halves.next()) {
            int letter = CollationElementIterator.primaryOrder(half);
            int accent = CollationElementIterator.secondaryOrder(half);
            int form = half & FORM_MASK;
            if ((half & CONTINUATION) == CONTINUATION) {
                Element first = elements.remove(elements.size() - 1);
                elements.add(
                        new Element(
                                first.letter() | letter,
                                first.accent() | accent << 16,
                                first.form() | form << 16));
            } else {
                elements.add(new Element(letter << 16, accent << 24, form << 24));
            }
        }
        return elements;
    }

    private static String bytes(int weight) {
        StringBuilder text = new StringBuilder();
        for (int rest = weight; rest != 0; rest <<= Byte.SIZE) {
            text.append((char) (rest >>> 24));
        }
        return text.toString();
    }

    private static String georgianCapitals() {
        StringBuilder rules = new StringBuilder();
        for (char capital = 'Ⴀ'; capital <= 'Ⴥ'; capital++) {
            rules.append('&').append((char) (capital - 'Ⴀ' + 'ა')).append("<<<").append(capital);
        }
        return rules.toString();
    }
}
