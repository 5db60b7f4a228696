package dev.mullion.sql.parse;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt name was meant to be. */
public final class Suggestions {
    private Suggestions() {}

    /** A sentence to append to an error, with a leading space; empty if no name is near. */
    public static String didYouMean(String written, Collection<String> known) {
        return near(written, known).stream()
                .findFirst()
                .map(name -> " Did you mean '" + name + "'?")
                .orElse("");
    }

    /** The known names within a few typing slips of the written one, nearest first. */
    static List<String> near(String written, Collection<String> known) {
        int slips = written.length() < 4 ? 1 : written.length() < 9 ? 2 : 3;
        LevenshteinDistance levenshtein = new LevenshteinDistance(slips);
        String folded = Names.fold(written);
        ToIntFunction<String> distance = name -> levenshtein.apply(folded, Names.fold(name));
        return known.stream()
                .filter(name -> distance.applyAsInt(name) >= 0)
                .sorted(
                        Comparator.comparingInt(distance)
                                .thenComparing(name -> Math.abs(name.length() - written.length()))
                                .thenComparing(Comparator.naturalOrder()))
                .toList();
    }
}
