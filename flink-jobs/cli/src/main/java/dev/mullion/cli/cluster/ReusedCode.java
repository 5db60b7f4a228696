package dev.mullion.cli.cluster;

import dev.mullion.runtime.calc.GeneratedClasses;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.table.runtime.operators.CodeGenOperatorFactory;

/** A generated operator whose class outlives its job. A job with no jars of its own can have it. */
final class ReusedCode<T> extends CodeGenOperatorFactory<T> {
    static final ConfigOption<Boolean> ENABLED =
            ConfigOptions.key("mullion.reuse-generated-code")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription("Let jobs of the embedded cluster share generated classes.");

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

    private Class<?> compiled() {
        return GeneratedClasses.shared(getGeneratedClass());
    }
}
