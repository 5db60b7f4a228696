package dev.mullion.k8s;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;

/** The pod template of a Deployment or a FlinkDeployment. */
public record Pod(JsonNode labels, JsonNode spec) {
    public static Pod of(JsonNode deployment) {
        JsonNode spec = deployment.required("spec");
        JsonNode template = spec.required(spec.has("template") ? "template" : "podTemplate");
        return new Pod(template.requiredAt("/metadata/labels"), template.required("spec"));
    }

    public JsonNode container() {
        return spec.requiredAt("/containers/0");
    }

    /** The volume that holds a path; a missing node if the path is in the image. */
    public JsonNode volumeAt(String path) {
        for (JsonNode mount : container().path("volumeMounts")) {
            if ((path + "/").startsWith(mount.get("mountPath").asText() + "/")) {
                return spec.path("volumes")
                        .valueStream()
                        .filter(volume -> volume.get("name").equals(mount.get("name")))
                        .findFirst()
                        .orElseThrow();
            }
        }
        return MissingNode.getInstance();
    }

    /** The claim that holds a path; empty if there is none. */
    public String claimAt(String path) {
        return volumeAt(path).at("/persistentVolumeClaim/claimName").asText();
    }

    boolean matches(JsonNode wantedLabels) {
        return wantedLabels
                .propertyStream()
                .allMatch(label -> label.getValue().equals(labels.get(label.getKey())));
    }
}
