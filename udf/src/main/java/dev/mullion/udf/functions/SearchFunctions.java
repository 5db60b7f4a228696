package dev.mullion.udf.functions;

import dev.mullion.udf.kernel.Synonyms;
import dev.mullion.udf.rows.Slice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds one string in another, and splits it there. Positions count characters, from 1. */
public final class SearchFunctions {
    private static final Slice COMMA = Slice.of(",");

    private SearchFunctions() {}

    public static int instr(Slice text, Slice part) {
        return locate(part, text);
    }

    @Synonyms("position")
    public static int locate(Slice part, Slice text) {
        return locate(part, text, 1);
    }

    public static int locate(Slice part, Slice text, long from) {
        if (from < 1 || (from > 1 && from > text.characters() + 1L)) {
            return 0;
        }
        int at = text.find(part, text.skip(text.start(), from - 1));
        return at < 0 ? 0 : text.range(text.start(), at).characters() + 1;
    }

    public static int findInSet(Slice item, Slice list) {
        List<Slice> items = list.split(COMMA);
        for (int i = 0; i < items.size() && list.length() > 0; i++) {
            if (items.get(i).compare(item) == 0) {
                return i + 1;
            }
        }
        return 0;
    }

    public static boolean startsWith(Slice text, Slice prefix) {
        return text.hasAt(text.start(), prefix);
    }

    public static boolean endsWith(Slice text, Slice suffix) {
        return text.hasAt(text.end() - suffix.length(), suffix);
    }

    public static int countSubstrings(Slice text, Slice part) {
        return part.length() == 0 ? 0 : text.split(part).size() - 1;
    }

    public static List<Slice> splitByString(Slice text, Slice separator) {
        return text.split(separator);
    }

    public static @Nullable Slice splitPart(Slice text, Slice separator, long number) {
        if (number == 0 || separator.length() == 0) {
            return number == 0 ? null : Slice.EMPTY;
        }
        Slice rest = text;
        for (long left = number - Long.signum(number); left != 0; left -= Long.signum(number)) {
            int at = nth(rest, separator, Long.signum(number));
            if (at < 0) {
                return null;
            }
            rest =
                    number > 0
                            ? rest.range(at + separator.length(), rest.end())
                            : rest.range(rest.start(), at);
        }
        Slice part = substringIndex(rest, separator, Long.signum(number));
        return part.length() == text.length() ? null : part;
    }

    public static Slice substringIndex(Slice text, Slice separator, long count) {
        if (count == 0 || separator.length() == 0) {
            return Slice.EMPTY;
        }
        int at = nth(text, separator, count);
        if (at < 0) {
            return text;
        }
        return count > 0
                ? text.range(text.start(), at)
                : text.range(at + separator.length(), text.end());
    }

    /** Where that separator begins, counting from the end if negative, or -1. */
    private static int nth(Slice text, Slice separator, long count) {
        int at = count > 0 ? text.start() - separator.length() : text.end();
        for (long left = count; left != 0; left -= Long.signum(count)) {
            at =
                    count > 0
                            ? text.find(separator, at + separator.length())
                            : text.findLast(separator, at);
            if (at < 0) {
                break;
            }
        }
        return at;
    }
}
