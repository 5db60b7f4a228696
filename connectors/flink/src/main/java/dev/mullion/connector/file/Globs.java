package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.FileErrors;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.PatternSyntaxException;

/** Finds the files that paths and patterns name. */
final class Globs {
    private static final String ANY_DEPTH = "**";

    private Globs() {}

    /**
     * A directory stands for its files. Names starting with a dot or underscore are passed over.
     */
    static List<Path> expand(List<String> patterns) {
        List<Path> files = new ArrayList<>();
        for (String pattern : patterns) {
            try {
                files.addAll(
                        expand(Path.of(pattern.replaceFirst("^file://", "")).toAbsolutePath()));
            } catch (IOException e) {
                throw FileErrors.unreadable(pattern, e);
            } catch (InvalidPathException | PatternSyntaxException e) {
                throw new UserError(
                        "'%s' is neither a file nor a valid pattern. Check its brackets."
                                .formatted(pattern),
                        e);
            }
        }
        return files;
    }

    private static List<Path> expand(Path pattern) throws IOException {
        List<Path> found = List.of(pattern.getRoot());
        for (Path part :
                Files.isDirectory(pattern) || pattern.endsWith(ANY_DEPTH)
                        ? pattern.resolve("*")
                        : pattern) {
            List<Path> deeper = new ArrayList<>();
            for (Path directory : found) {
                deeper.addAll(
                        part.toString().equals(ANY_DEPTH)
                                ? tree(directory)
                                : children(directory, part.toString()));
            }
            found = deeper;
        }
        List<Path> files = found.stream().filter(Files::isRegularFile).distinct().sorted().toList();
        if (files.isEmpty()) {
            throw new UserError(
                    Files.exists(pattern) && !Files.isDirectory(pattern)
                            ? pattern + " is a pipe or a device. Save its output as a file first."
                            : "No file matches %s. Check the path.".formatted(pattern));
        }
        return files;
    }

    /** A directory and all below it. Links are not followed, since they may form a circle. */
    private static List<Path> tree(Path directory) throws IOException {
        List<Path> all = new ArrayList<>(List.of(directory));
        for (Path child : children(directory, "*")) {
            if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
                all.addAll(tree(child));
            }
        }
        return all;
    }

    private static List<Path> children(Path directory, String glob) throws IOException {
        if (Files.exists(directory.resolve(glob))) {
            return List.of(directory.resolve(glob));
        }
        List<Path> matches = new ArrayList<>();
        if (Files.isDirectory(directory)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, glob)) {
                for (Path entry : entries) {
                    char first = entry.getFileName().toString().charAt(0);
                    if ((first != '.' && first != '_') || first == glob.charAt(0)) {
                        matches.add(entry);
                    }
                }
            }
        }
        return matches;
    }
}
