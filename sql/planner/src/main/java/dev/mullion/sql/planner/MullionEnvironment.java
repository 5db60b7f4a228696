package dev.mullion.sql.planner;

import java.net.URL;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogStoreHolder;
import org.apache.flink.table.catalog.FunctionCatalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalogStore;
import org.apache.flink.table.delegation.Executor;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.table.module.ModuleManager;
import org.apache.flink.table.planner.delegation.DefaultExecutor;
import org.apache.flink.table.resource.ResourceManager;
import org.apache.flink.util.FlinkUserCodeClassLoaders;
import org.apache.flink.util.MutableURLClassLoader;

/** A table environment with our planner, wired by hand so that it needs no jar in Flink's lib/. */
public final class MullionEnvironment extends TableEnvironmentImpl {
    private final PlannerFactory.Context parts;

    private MullionEnvironment(PlannerFactory.Context parts, ResourceManager resources) {
        super(
                parts.getCatalogManager(),
                parts.getModuleManager(),
                resources,
                parts.getTableConfig(),
                parts.getExecutor(),
                parts.getFunctionCatalog(),
                new MullionPlannerFactory().create(parts),
                parts.getTableConfig().get(ExecutionOptions.RUNTIME_MODE)
                        == RuntimeExecutionMode.STREAMING);
        this.parts = parts;
    }

    /** Whether it plans streams. That is settled when an environment is made. */
    public boolean isStreaming() {
        return planner instanceof MullionStreamPlanner;
    }

    /** This one, or if its settings now name the other runtime mode, its successor in that mode. */
    public MullionEnvironment inConfiguredMode() {
        boolean streaming =
                getConfig().get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.STREAMING;
        return streaming == isStreaming() ? this : new MullionEnvironment(parts, resourceManager);
    }

    /** Runs wherever the configuration says; see {@link #create(StreamExecutionEnvironment)}. */
    public static MullionEnvironment create(Configuration configuration) {
        return create(StreamExecutionEnvironment.getExecutionEnvironment(configuration));
    }

    /** Speaks our dialect, in batch mode, unless the environment's configuration says otherwise. */
    public static MullionEnvironment create(StreamExecutionEnvironment environment) {
        Executor executor = new DefaultExecutor(environment);
        ReadableConfig root = executor.getConfiguration();
        TableConfig config = TableConfig.getDefault();
        config.setRootConfiguration(root);
        config.set(
                DialectOptions.DIALECT,
                root.getOptional(DialectOptions.DIALECT).orElse(DialectOptions.Dialect.MULLION));
        config.set(
                ExecutionOptions.RUNTIME_MODE,
                root.getOptional(ExecutionOptions.RUNTIME_MODE).orElse(RuntimeExecutionMode.BATCH));

        MutableURLClassLoader loader =
                FlinkUserCodeClassLoaders.create(
                        new URL[0], Thread.currentThread().getContextClassLoader(), config);
        ResourceManager resources = new ResourceManager(config, loader);
        ModuleManager modules = new ModuleManager();
        CatalogManager catalogs = catalogs(config, loader);
        FunctionCatalog functions = new FunctionCatalog(config, resources, catalogs, modules);
        return new MullionEnvironment(
                new PlannerFactory.DefaultPlannerContext(
                        executor, config, loader, modules, catalogs, functions),
                resources);
    }

    private static CatalogManager catalogs(TableConfig config, ClassLoader loader) {
        String name = config.get(TableConfigOptions.TABLE_CATALOG_NAME);
        return CatalogManager.newBuilder()
                .classLoader(loader)
                .config(config)
                .defaultCatalog(
                        name,
                        new GenericInMemoryCatalog(
                                name, config.get(TableConfigOptions.TABLE_DATABASE_NAME)))
                .catalogStoreHolder(
                        CatalogStoreHolder.newBuilder()
                                .catalogStore(new GenericInMemoryCatalogStore())
                                .config(config)
                                .classloader(loader)
                                .build())
                .build();
    }
}
