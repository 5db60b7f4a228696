package dev.mullion.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Reads the manifests with no Kustomize: it follows resources and components, and patches. */
public final class Manifests {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Manifests() {}

    /** The folders that can be applied once base is. */
    public static Stream<String> folders() throws IOException {
        try (Stream<Path> examples = Files.list(Path.of("examples"))) {
            List<String> names = examples.map(Path::toString).sorted().toList();
            return Stream.concat(Stream.of("script", "session"), names.stream());
        }
    }

    /** The objects of one kind in all of those folders. */
    public static Stream<Named<JsonNode>> all(String kind) throws IOException {
        return folders().flatMap(at -> read(at, kind).stream().map(found -> Named.of(at, found)));
    }

    public static JsonNode only(String folder, String kind) {
        List<JsonNode> found = read(folder, kind);
        assertThat(found).as("%s in %s", kind, folder).hasSize(1);
        return found.get(0);
    }

    public static List<JsonNode> read(String folder, String kind) {
        List<JsonNode> objects = new ArrayList<>();
        collect(Path.of(folder), objects);
        return objects.stream()
                .filter(object -> object.path("kind").asText().equals(kind))
                .toList();
    }

    public static String name(JsonNode object) {
        return object.requiredAt("/metadata/name").asText();
    }

    public static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    /** Sets the value at a JSON pointer, whose last step "-" appends to an array. */
    static void set(JsonNode object, String pointer, JsonNode value) {
        JsonPointer path = JsonPointer.compile(pointer);
        String last = path.last().getMatchingProperty();
        JsonNode parent = object.requiredAt(path.head());
        if (!(parent instanceof ArrayNode array)) {
            ((ObjectNode) parent).set(last, value);
        } else if (last.equals("-")) {
            array.add(value);
        } else {
            array.set(Integer.parseInt(last), value);
        }
    }

    static List<JsonNode> parse(String yaml) {
        List<JsonNode> documents = new ArrayList<>();
        for (Object document : new Load(LoadSettings.builder().build()).loadAllFromString(yaml)) {
            documents.add(JSON.valueToTree(document));
        }
        return documents;
    }

    static List<JsonNode> parse(Path file) {
        try {
            return parse(Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void collect(Path path, List<JsonNode> objects) {
        if (!Files.isDirectory(path)) {
            objects.addAll(parse(path));
            return;
        }
        JsonNode kustomization = parse(path.resolve("kustomization.yaml")).get(0);
        for (String list : List.of("resources", "components")) {
            texts(kustomization.path(list)).forEach(part -> collect(path.resolve(part), objects));
        }
        for (JsonNode patch : kustomization.path("patches")) {
            JsonNode changes = parse(path.resolve(patch.required("path").asText())).get(0);
            objects.stream()
                    .filter(object -> object.get("kind").equals(patch.requiredAt("/target/kind")))
                    .forEach(object -> patch(object, changes));
        }
    }

    private static void patch(JsonNode object, JsonNode changes) {
        if (changes.isObject()) {
            merge(object.get("spec"), changes.get("spec").deepCopy());
            return;
        }
        for (JsonNode change : changes) {
            String pointer = change.get("path").asText();
            if (change.get("op").asText().equals("test")) {
                assertThat(object.at(pointer)).isEqualTo(change.get("value"));
            } else {
                set(object, pointer, change.required("value"));
            }
        }
    }

    private static void merge(JsonNode into, JsonNode changes) {
        changes.forEachEntry(
                (name, value) -> {
                    if (value.isObject() && into.has(name)) {
                        merge(into.get(name), value);
                    } else {
                        ((ObjectNode) into).set(name, value);
                    }
                });
    }
}
