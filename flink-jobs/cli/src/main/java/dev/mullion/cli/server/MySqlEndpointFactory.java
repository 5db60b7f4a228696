package dev.mullion.cli.server;

import dev.mullion.cli.cluster.Cluster;
import dev.mullion.cli.remote.RemoteCluster;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.table.gateway.api.endpoint.SqlGatewayEndpoint;
import org.apache.flink.table.gateway.api.endpoint.SqlGatewayEndpointFactory;
import org.apache.flink.table.gateway.api.endpoint.SqlGatewayEndpointFactoryUtils;

/** Lets Flink's SQL gateway start the endpoint, given {@code sql-gateway.endpoint.type: mysql}. */
public final class MySqlEndpointFactory implements SqlGatewayEndpointFactory {
    @Override
    public SqlGatewayEndpoint createSqlGatewayEndpoint(Context context) {
        var helper = SqlGatewayEndpointFactoryUtils.createEndpointFactoryHelper(this, context);
        helper.validate();
        Configuration flink = Configuration.fromMap(context.getFlinkConfiguration().toMap());
        return new MySqlEndpoint(
                helper.getOptions(),
                flink.getOptional(RestOptions.ADDRESS).isPresent()
                        ? RemoteCluster.connect(flink)
                        : Cluster.EMBEDDED);
    }

    @Override
    public String factoryIdentifier() {
        return "mysql";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(MySqlOptions.WAREHOUSE);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return MySqlOptions.OPTIONAL;
    }
}
