package dev.mullion.columnar.join;

/** One of a join's two inputs. */
public enum Side {
    LEFT,
    RIGHT;

    public Side other() {
        return pick(RIGHT, LEFT);
    }

    public <T> T pick(T left, T right) {
        return this == LEFT ? left : right;
    }
}
