package dev.mullion.cli.script;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement of a script, without its terminator.
 *
 * @param line where it starts in the script, from 1
 * @param column likewise
 * @param vertical whether it ended in {@code \G}
 */
public record Statement(String sql, int line, int column, boolean vertical) {
    /** How our parser and Flink's name a place in a statement. */
    private static final Pattern POSITION =
            Pattern.compile("(At|SQL parse failed.*? at) line (\\d+), column (\\d+)");

    /** A statement that stands alone. */
    public static Statement of(String sql) {
        return new Statement(sql, 1, 1, false);
    }

    public static boolean hasPosition(String message) {
        return POSITION.matcher(message).lookingAt();
    }

    /** Turns a message's place in this statement into its place in the script. */
    public String relocate(String message) {
        Matcher place = POSITION.matcher(message);
        if (!place.lookingAt()) {
            return message;
        }
        int ownLine = Integer.parseInt(place.group(2));
        int ownColumn = Integer.parseInt(place.group(3));
        return place.group(1)
                + (" line " + (line + ownLine - 1))
                + (", column " + (ownLine == 1 ? column + ownColumn - 1 : ownColumn))
                + message.substring(place.end());
    }
}
