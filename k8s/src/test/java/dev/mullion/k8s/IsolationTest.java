package dev.mullion.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the pods may do, and who may reach them. */
class IsolationTest {
    private static final String HERE = "mullion";
    private static final JsonNode FLINK = Manifests.only("session", "FlinkDeployment");
    private static final Pod SERVER = Pod.of(Manifests.only("session", "Deployment"));

    static Stream<Named<JsonNode>> deployments() throws IOException {
        return Stream.concat(Manifests.all("FlinkDeployment"), Manifests.all("Deployment"));
    }

    @ParameterizedTest
    @MethodSource("deployments")
    void podsRunAsFlinksUserWithNoPrivileges(JsonNode deployment) {
        Pod pod = Pod.of(deployment);
        JsonNode security = pod.spec().path("securityContext");
        assertThat(security.path("runAsNonRoot").asBoolean()).isTrue();
        assertThat(List.of("runAsUser", "runAsGroup", "fsGroup"))
                .allMatch(id -> security.path(id).asInt() == 9999);
        JsonNode container = pod.container().path("securityContext");
        assertThat(container.path("allowPrivilegeEscalation").asBoolean(true)).isFalse();
        assertThat(Manifests.texts(container.at("/capabilities/drop"))).containsExactly("ALL");
    }

    @ParameterizedTest
    @MethodSource("deployments")
    void podsMountTheClaimsOfBase(JsonNode deployment) {
        List<JsonNode> claims = Manifests.read("base", "PersistentVolumeClaim");
        assertThat(claims)
                .allMatch(
                        claim -> claim.at("/spec/accessModes/0").asText().equals("ReadWriteMany"));
        assertThat(deployment.findValuesAsText("claimName"))
                .isNotEmpty()
                .isSubsetOf(claims.stream().map(Manifests::name).toList());
    }

    @Test
    void onlyFlinkHasAnAccount() {
        JsonNode binding = Manifests.only("base", "RoleBinding");
        assertThat(FLINK.at("/spec/serviceAccount").asText())
                .isEqualTo(Manifests.name(Manifests.only("base", "ServiceAccount")))
                .isEqualTo(binding.at("/subjects/0/name").asText());
        assertThat(binding.at("/roleRef/name").asText())
                .isEqualTo(Manifests.name(Manifests.only("base", "Role")));
        assertThat(SERVER.spec().path("automountServiceAccountToken").asBoolean(true)).isFalse();
    }

    @Test
    void noSecretIsWrittenDown() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(""))) {
            assertThat(files.filter(file -> file.toString().endsWith(".yaml")))
                    .isNotEmpty()
                    .flatMap(Manifests::parse)
                    .noneMatch(document -> document.path("kind").asText().equals("Secret"))
                    .noneMatch(document -> document.has("secretGenerator"));
        }
        assertThat(SERVER.container().path("env"))
                .isNotEmpty()
                .allMatch(variable -> variable.path("valueFrom").has("secretKeyRef"));
    }

    @Test
    void theServiceLeadsToTheServerAlone() {
        JsonNode selector = Manifests.only("session", "Service").requiredAt("/spec/selector");
        assertThat(SERVER.matches(selector)).isTrue();
        assertThat(Pod.of(FLINK).matches(selector)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "mullion, mullion-server, flink, 8081, true",
        "mullion, mullion-server, flink, 6123, false",
        "mullion, mullion-flink, flink, 40000, true",
        "flink-operator, flink-kubernetes-operator, flink, 8081, true",
        "flink-operator, stranger, flink, 8081, false",
        "elsewhere, flink-kubernetes-operator, flink, 8081, false",
        "elsewhere, mullion-server, flink, 8081, false",
        "mullion, stranger, flink, 8081, false",
        "elsewhere, stranger, server, 9030, true",
        "mullion, mullion-flink, server, 40000, false"
    })
    void whoMayConnect(String namespace, String name, String target, int port, boolean allowed) {
        Pod to = target.equals("flink") ? Pod.of(FLINK) : SERVER;
        List<JsonNode> policies =
                Stream.of("base", "session")
                        .flatMap(folder -> Manifests.read(folder, "NetworkPolicy").stream())
                        .filter(policy -> to.matches(policy.at("/spec/podSelector/matchLabels")))
                        .toList();
        assertThat(policies).as("a pod that no policy selects is open").isNotEmpty();
        assertThat(
                        policies.stream()
                                .flatMap(policy -> policy.at("/spec/ingress").valueStream())
                                .anyMatch(rule -> admits(rule, namespace, name, port)))
                .isEqualTo(allowed);
    }

    private static boolean admits(JsonNode rule, String namespace, String name, int port) {
        JsonNode ports = rule.path("ports");
        JsonNode peers = rule.path("from");
        return (ports.isEmpty() || ports.findValuesAsText("port").contains(String.valueOf(port)))
                && (peers.isEmpty() || peers.valueStream().anyMatch(at -> is(at, namespace, name)));
    }

    private static boolean is(JsonNode peer, String namespace, String name) {
        boolean inNamespace =
                peer.has("namespaceSelector")
                        ? selects(
                                peer.get("namespaceSelector"),
                                "kubernetes.io/metadata.name",
                                namespace)
                        : namespace.equals(HERE);
        return inNamespace && selects(peer.path("podSelector"), "app.kubernetes.io/name", name);
    }

    private static boolean selects(JsonNode selector, String label, String value) {
        return selector.path("matchLabels")
                .propertyStream()
                .allMatch(at -> at.getKey().equals(label) && at.getValue().asText().equals(value));
    }
}
