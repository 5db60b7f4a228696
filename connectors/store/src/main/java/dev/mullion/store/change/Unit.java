package dev.mullion.store.change;

import dev.mullion.store.table.DataFile;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files of an index that may share a key, before and after some commits. Where rows do not
 * merge, it lists only the files that differ.
 */
public record Unit(int bucket, List<DataFile> before, List<DataFile> after) {
    /** The files that only one side has, the oldest first. */
    List<DataFile> differing() {
        return Stream.concat(without(before, after).stream(), without(after, before).stream())
                .sorted(DataFile.OLDEST_FIRST)
                .toList();
    }

    Unit withoutCommonFiles() {
        return new Unit(bucket, without(before, after), without(after, before));
    }

    private static List<DataFile> without(List<DataFile> files, List<DataFile> others) {
        Set<String> names = others.stream().map(DataFile::name).collect(Collectors.toSet());
        return files.stream().filter(file -> !names.contains(file.name())).toList();
    }
}
