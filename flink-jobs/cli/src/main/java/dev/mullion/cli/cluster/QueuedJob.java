package dev.mullion.cli.cluster;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestGateway;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.jspecify.annotations.Nullable;

/** A job that may still be waiting for its lane, and can be cancelled there too. */
record QueuedJob(JobID id, CompletableFuture<?> lane, CompletableFuture<JobClient> started)
        implements JobClient, CoordinationRequestGateway {
    @Override
    public JobID getJobID() {
        return id;
    }

    @Override
    public CompletableFuture<Void> cancel() {
        return lane.cancel(false)
                ? CompletableFuture.completedFuture(null)
                : started.thenCompose(JobClient::cancel);
    }

    @Override
    public CompletableFuture<JobExecutionResult> getJobExecutionResult() {
        return started.thenCompose(JobClient::getJobExecutionResult);
    }

    @Override
    public CompletableFuture<JobStatus> getJobStatus() {
        return started.thenCompose(JobClient::getJobStatus);
    }

    @Override
    public CompletableFuture<Map<String, Object>> getAccumulators() {
        return started.thenCompose(JobClient::getAccumulators);
    }

    @Override
    public CompletableFuture<String> stopWithSavepoint(
            boolean drain, @Nullable String directory, SavepointFormatType format) {
        return started.thenCompose(job -> job.stopWithSavepoint(drain, directory, format));
    }

    @Override
    public CompletableFuture<String> triggerSavepoint(
            @Nullable String directory, SavepointFormatType format) {
        return started.thenCompose(job -> job.triggerSavepoint(directory, format));
    }

    @Override
    public CompletableFuture<CoordinationResponse> sendCoordinationRequest(
            String operator, CoordinationRequest request) {
        return started.thenCompose(
                job ->
                        ((CoordinationRequestGateway) job)
                                .sendCoordinationRequest(operator, request));
    }
}
