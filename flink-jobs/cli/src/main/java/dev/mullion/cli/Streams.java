package dev.mullion.cli;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;

/**
 * The standard streams of a command.
 *
 * @param terminal whether a person is at both input and output
 */
record Streams(
        InputStream in, Writer out, PrintWriter err, boolean terminal, ProgressLine progress) {
    Streams(InputStream in, Writer out, PrintWriter err, boolean terminal) {
        this(in, out, err, terminal, ProgressLine.NONE);
    }

    void warn(String message) {
        err.println("Warning: " + message);
    }
}
