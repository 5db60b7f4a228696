package dev.mullion.cli.cluster;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.shaded.guava33.com.google.common.cache.Cache;
import org.apache.flink.shaded.guava33.com.google.common.cache.CacheBuilder;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.table.runtime.operators.CodeGenOperatorFactory;

/**
 * A generated operator whose class outlives its job. Flink gives each job a new class loader, so
 * each statement would compile its expressions again, and the JIT would start on them from nothing.
 * A job with no jars of its own can do with our loader.
 */
final class ReusedCode<T> extends CodeGenOperatorFactory<T> {
    static final ConfigOption<Boolean> ENABLED =
            ConfigOptions.key("mullion.reuse-generated-code")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription("Let jobs of the embedded cluster share generated classes.");

    private static final Cache<String, Class<?>> CLASSES =
            CacheBuilder.newBuilder().maximumSize(256).build();

    private ReusedCode(CodeGenOperatorFactory<T> original) {
        super(original.getGeneratedClass());
        setChainingStrategy(original.getChainingStrategy());
    }

    static void applyTo(StreamGraph job, ReadableConfig settings) {
        if (!settings.get(ENABLED)
                || !job.getUserJars().isEmpty()
                || !job.getClasspaths().isEmpty()) {
            return;
        }
        for (StreamNode node : job.getStreamNodes()) {
            if (node.getOperatorFactory() instanceof CodeGenOperatorFactory<?> generated
                    && generated.getClass() == CodeGenOperatorFactory.class) {
                node.setOperatorFactory(new ReusedCode<>(generated));
            }
        }
    }

    @Override
    @SuppressWarnings({"TypeParameterUnusedInFormals", "unchecked"}) // The signature is Flink's.
    public <O extends StreamOperator<T>> O createStreamOperator(
            StreamOperatorParameters<T> parameters) {
        Object[] arguments = {
            getGeneratedClass().getReferences(),
            parameters.getContainingTask(),
            parameters.getStreamConfig(),
            parameters.getOutput(),
            processingTimeService
        };
        try {
            return (O) compiled().getConstructors()[0].newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "Could not start " + getGeneratedClass().getClassName(), e);
        }
    }

    @Override
    @SuppressWarnings("rawtypes") // The signature is Flink's.
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader jobLoader) {
        return compiled().asSubclass(StreamOperator.class);
    }

    /**
     * The key is the source as generated: Flink numbers the methods anew each time it splits one.
     */
    private Class<?> compiled() {
        var generated = getGeneratedClass();
        return CLASSES.asMap()
                .computeIfAbsent(
                        generated.getCode(),
                        code -> generated.compile(ReusedCode.class.getClassLoader()));
    }
}
