package dev.mullion.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class OperatorRulesTest {
    static Stream<Named<JsonNode>> deployments() throws IOException {
        return Manifests.all("FlinkDeployment");
    }

    @ParameterizedTest
    @MethodSource("deployments")
    void ourDeploymentsBreakNoRule(JsonNode deployment) {
        assertThat(OperatorRules.brokenBy(deployment)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    /metadata/name | Mullion | DNS label
                    /metadata/name | a-name-that-is-just-one-letter-over-the-limits | DNS label
                    /spec/flinkVersion | v2_3 | flinkVersion
                    /spec/serviceAccount | null | serviceAccount
                    /spec/flinkConfiguration/kubernetes.cluster-id | x | left to the operator
                    /spec/flinkConfiguration/high-availability.storageDir | null | storageDir
                    /spec/flinkConfiguration/execution.checkpointing.dir | null | checkpoint folder
                    /spec/flinkConfiguration/execution.checkpointing.savepoint-dir | null | savepoint folder
                    /spec/flinkConfiguration/execution.submit-failed-job-on-application-error | null | several jobs
                    /spec/logConfiguration | {log4j.properties: x} | known files
                    /spec/ingress | {className: x} | template
                    /spec/podTemplate/spec/containers/0/name | flink | first container
                    /spec/jobManager/replicas | 0 | has a replica
                    /spec/taskManager/resources | {} | not resources
                    /spec/taskManager/resource/cpu | 0 | has CPU
                    /spec/taskManager/resource/memory | lots | has memory
                    /spec/job/parallelism | 0 | parallelism
                    /spec/job/args/- | 1 | are text
                    """)
    void aMistakeIsNoticed(String pointer, String value, String rule) {
        JsonNode deployment = Manifests.only("script", "FlinkDeployment");
        Manifests.set(deployment, pointer, Manifests.parse(value).get(0));
        assertThat(OperatorRules.brokenBy(deployment)).singleElement().asString().contains(rule);
    }
}
