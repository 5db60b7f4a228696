package dev.mullion.udf.collation;

/**
 * One step of a character in a sort order. Each level is empty if it does not count, and else is
 * text that sorts by code point and begins no other weight of that level.
 */
record Weight(String letter, String accent, String form) {
    static Weight of(int codePoint) {
        return new Weight(Character.toString(codePoint), "", "");
    }

    /** Without the levels after so many. */
    Weight upTo(int levels) {
        return new Weight(letter, levels > 1 ? accent : "", levels > 2 ? form : "");
    }

    boolean counts() {
        return !(letter.isEmpty() && accent.isEmpty() && form.isEmpty());
    }
}
