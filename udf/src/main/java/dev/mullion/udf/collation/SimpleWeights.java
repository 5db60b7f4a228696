package dev.mullion.udf.collation;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.Normalizer2;
import com.ibm.icu.text.UnicodeSet;
import com.ibm.icu.util.VersionInfo;
import java.nio.charset.Charset;

/** MySQL's older collations, in which each character sorts as one other character does. */
final class SimpleWeights {
    /** Latin, Greek and Cyrillic. */
    private static final UnicodeSet LOSE_ACCENTS =
            new UnicodeSet(0, 0x4FF, 0x1E00, 0x1FFF).freeze();

    /** What MySQL calls latin1. */
    private static final Charset LATIN1 = Charset.forName("windows-1252");

    private static final int LATIN1_SIZE = 0x100;

    private SimpleWeights() {}

    /** The capital without accents, as far as Unicode 3.0 knew it. */
    static int general(int character) {
        return switch (character) {
            case 'ß' -> 'S';
            case 'ϲ' -> 'Σ';
            case 'й', 'Й' -> 'Й';
            default ->
                    Character.isSupplementaryCodePoint(character)
                            ? 0xFFFD
                            : capital(withoutAccents(character));
        };
    }

    static int swedish(int character) {
        return switch (character) {
            case 'å', 'Å' -> '[';
            case 'ä', 'Ä', 'æ', 'Æ' -> '\\';
            case 'ö', 'Ö' -> ']';
            case 'ü', 'Ü' -> 'Y';
            case 'ð', 'Ð' -> 'D';
            case 'ß', 'µ', 'ÿ' -> character;
            default -> character < LATIN1_SIZE ? general(character) : latin1(character);
        };
    }

    /** The character's byte. What latin1 lacks comes after all that it has. */
    static int latin1(int character) {
        String text = Character.toString(character);
        return character >= LATIN1_SIZE && LATIN1.newEncoder().canEncode(text)
                ? Byte.toUnsignedInt(text.getBytes(LATIN1)[0])
                : character;
    }

    private static int withoutAccents(int character) {
        String parts = Normalizer2.getNFCInstance().getRawDecomposition(character);
        return parts != null
                        && parts.length() > 1
                        && LOSE_ACCENTS.contains(character)
                        && UCharacter.isLetter(character)
                ? withoutAccents(parts.charAt(0))
                : character;
    }

    private static int capital(int character) {
        int capital = UCharacter.toUpperCase(character);
        return isOld(character) && isOld(capital) ? capital : character;
    }

    private static boolean isOld(int character) {
        return UCharacter.getAge(character).compareTo(VersionInfo.UNICODE_3_0) <= 0;
    }
}
