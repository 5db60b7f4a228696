package dev.mullion.store;

import java.util.List;
import java.util.Map;

/** A user's function: where its code is, not the code. */
public record StoredFunction(
        String className, String language, List<Resource> resources, Map<String, String> options) {
    /** A file that the function needs, such as its jar. */
    public record Resource(String type, String uri) {}
}
