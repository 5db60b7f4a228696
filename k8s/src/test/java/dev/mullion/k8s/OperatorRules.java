package dev.mullion.k8s;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** What operator 1.15 asks of a FlinkDeployment. Its schema leaves nearly all of it unchecked. */
final class OperatorRules {
    private final List<String> broken = new ArrayList<>();
    private final JsonNode spec;
    private final JsonNode options;

    private OperatorRules(JsonNode spec) {
        this.spec = spec;
        this.options = spec.path("flinkConfiguration");
    }

    static List<String> brokenBy(JsonNode deployment) {
        OperatorRules rules = new OperatorRules(deployment.path("spec"));
        rules.require(
                Manifests.name(deployment).matches("[a-z]([-a-z0-9]{0,43}[a-z0-9])?"),
                "the name is a DNS label of at most 45 characters");
        rules.checkCluster();
        rules.checkProcess("jobManager");
        rules.checkProcess("taskManager");
        if (rules.spec.has("job")) {
            rules.checkJob(rules.spec.get("job"));
        }
        return rules.broken;
    }

    private void checkCluster() {
        require(spec.path("flinkVersion").asText().matches("v2_[0-2]"), "flinkVersion is known");
        require(spec.hasNonNull("serviceAccount"), "there is a serviceAccount");
        for (String key :
                List.of(
                        "kubernetes.namespace",
                        "kubernetes.cluster-id",
                        "high-availability.cluster-id")) {
            require(!options.has(key), key + " is left to the operator");
        }
        if (options.hasNonNull("high-availability.type")) {
            require(options.hasNonNull("high-availability.storageDir"), "HA has a storageDir");
        } else {
            require(spec.at("/jobManager/replicas").asInt(1) == 1, "standby JobManagers have HA");
        }
        require(
                spec.path("logConfiguration")
                        .propertyStream()
                        .allMatch(
                                file ->
                                        List.of("log4j-console.properties", "logback-console.xml")
                                                .contains(file.getKey())),
                "logConfiguration names known files");
        require(
                !spec.has("ingress") || spec.get("ingress").has("template"),
                "an ingress has a template");
        for (String template :
                List.of("/podTemplate", "/jobManager/podTemplate", "/taskManager/podTemplate")) {
            // Templates are merged by position, and any other name makes a container of its own.
            JsonNode name = spec.at(template + "/spec/containers/0/name");
            require(
                    name.isMissingNode() || name.asText().equals("flink-main-container"),
                    "the first container is Flink's");
        }
    }

    private void checkProcess(String process) {
        JsonNode part = spec.path(process);
        require(part.path("replicas").asInt(1) >= 1, process + " has a replica");
        require(!part.has("resources"), process + " says resource, not resources");
        require(part.at("/resource/cpu").asDouble() > 0, process + " has CPU");
        require(
                part.at("/resource/memory").asText().matches("[1-9]\\d*[mg]"),
                process + " has memory");
    }

    private void checkJob(JsonNode job) {
        String mode = job.path("upgradeMode").asText("stateless");
        require(
                mode.equals("stateless") || options.hasNonNull("execution.checkpointing.dir"),
                "a stateful upgrade has a checkpoint folder");
        require(
                !mode.equals("savepoint")
                        || options.hasNonNull("execution.checkpointing.savepoint-dir"),
                "a savepoint upgrade has a savepoint folder");
        require(
                job.path("parallelism").asInt() >= 1 || spec.path("taskManager").has("replicas"),
                "the job has a parallelism");
        require(job.path("args").valueStream().allMatch(JsonNode::isTextual), "arguments are text");
        require(
                !options.path("execution.submit-failed-job-on-application-error").asBoolean(true),
                "a script may start several jobs");
    }

    private void require(boolean holds, String rule) {
        if (!holds) {
            broken.add(rule);
        }
    }
}
