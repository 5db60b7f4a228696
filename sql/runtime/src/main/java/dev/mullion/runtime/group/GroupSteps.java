package dev.mullion.runtime.group;

import java.io.Serializable;

/** The names under which a grouping's operators report to EXPLAIN ANALYZE, from the top down. */
public record GroupSteps(int node, int inputNode) implements Serializable {
    public String result() {
        return node + ".group";
    }

    public String shuffle() {
        return node + ".shuffle";
    }

    public String partial() {
        return node + ".partial";
    }

    public String distinct() {
        return node + ".distinct";
    }

    public String distinctShuffle() {
        return node + ".distinct-shuffle";
    }

    public String partialDistinct() {
        return node + ".partial-distinct";
    }

    String input() {
        return String.valueOf(inputNode);
    }
}
