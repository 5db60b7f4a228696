package dev.mullion.runtime.window;

import java.io.Serializable;

/** The names under which a window's operators report to EXPLAIN ANALYZE. */
public record WindowSteps(int node, int inputNode) implements Serializable {
    /** The step below, whose rows the window counts because they may reach it as blocks. */
    String input() {
        return String.valueOf(inputNode);
    }

    public String evaluation() {
        return node + ".window";
    }

    public String sort() {
        return node + ".sort";
    }

    public String shuffle() {
        return node + ".shuffle";
    }
}
