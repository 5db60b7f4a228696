package dev.mullion.cli.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.dispatcher.MemoryArchivedApplicationStore;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rest.RestEndpointFactory;
import org.apache.flink.runtime.rest.handler.RestHandlerConfiguration;
import org.apache.flink.runtime.rest.handler.RestHandlerSpecification;
import org.apache.flink.runtime.webmonitor.WebMonitorEndpoint;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandler;

/**
 * A MiniCluster that can live long: its REST endpoint answers nothing, so no other process can
 * submit a job, and it forgets finished jobs.
 */
@SuppressWarnings("try")
final class HeadlessMiniCluster extends MiniCluster {
    private static final int REMEMBERED_JOBS = 16;

    private static final RestEndpointFactory<DispatcherGateway> NO_HANDLERS =
            (config, dispatcher, resources, blobs, executor, metrics, election, onFatal) -> {
                var rest = RestHandlerConfiguration.fromConfiguration(config);
                return new WebMonitorEndpoint<DispatcherGateway>(
                        dispatcher,
                        config,
                        rest,
                        resources,
                        blobs,
                        executor,
                        metrics,
                        election,
                        RestEndpointFactory.createExecutionGraphCache(rest),
                        onFatal) {
                    @Override
                    protected List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>>
                            initializeHandlers(CompletableFuture<String> address) {
                        return new ArrayList<>();
                    }
                };
            };

    HeadlessMiniCluster(MiniClusterConfiguration configuration) {
        super(configuration);
    }

    @Override
    protected DispatcherResourceManagerComponentFactory
            createDispatcherResourceManagerComponentFactory() {
        var components =
                new DefaultDispatcherResourceManagerComponentFactory(
                        DefaultDispatcherRunnerFactory.createSessionRunner(
                                SessionDispatcherFactory.INSTANCE),
                        StandaloneResourceManagerFactory.getInstance(),
                        NO_HANDLERS);
        var recentJobs =
                new MemoryArchivedApplicationStore(Duration.ZERO, REMEMBERED_JOBS, null, null);
        return (config,
                id,
                io,
                rpc,
                ha,
                blobs,
                beats,
                tokens,
                metrics,
                allJobs,
                queries,
                enrichers,
                onFatal) ->
                components.create(
                        config,
                        id,
                        io,
                        rpc,
                        ha,
                        blobs,
                        beats,
                        tokens,
                        metrics,
                        recentJobs,
                        queries,
                        enrichers,
                        onFatal);
    }
}
