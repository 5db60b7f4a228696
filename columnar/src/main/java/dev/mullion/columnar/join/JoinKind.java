package dev.mullion.columnar.join;

/** What a join puts out. Semi and anti joins keep rows of the left side. */
public enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI;

    /** Whether the output has the columns of both sides, and a row for each matching pair. */
    public boolean givesPairs() {
        return this != SEMI && this != ANTI;
    }

    /** Whether a row of this side is put out when it has no partner. */
    public boolean keepsUnmatched(Side side) {
        return this == FULL || side.pick(this == LEFT || this == ANTI, this == RIGHT);
    }

    /**
     * Whether it matters if a row of this side has any partner. Such a side cannot be broadcast.
     */
    public boolean tracks(Side side) {
        return keepsUnmatched(side) || (this == SEMI && side == Side.LEFT);
    }
}
