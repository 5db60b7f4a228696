package dev.mullion.runtime.calc;

import java.io.Serializable;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.runtime.generated.GeneratedFunction;

/**
 * A generated class, whose methods are split only if it has to be compiled. Flink would parse and
 * split it for every statement.
 *
 * @param limits the settings that say how large a method may be
 */
public record GeneratedSource(String name, String code, Object[] references, Configuration limits)
        implements Serializable {
    public static GeneratedSource of(
            String name, String code, Object[] references, ReadableConfig config) {
        Configuration limits = new Configuration();
        for (var limit :
                List.of(
                        TableConfigOptions.MAX_LENGTH_GENERATED_CODE,
                        TableConfigOptions.MAX_MEMBERS_GENERATED_CODE)) {
            limits.set(limit, config.get(limit));
        }
        return new GeneratedSource(name, code, references, limits);
    }

    Object instantiate(ClassLoader jobLoader) throws ReflectiveOperationException {
        return GeneratedClasses.compile(
                        code,
                        () -> new GeneratedFunction<>(name, code, references, limits),
                        jobLoader)
                .getConstructor(Object[].class)
                .newInstance((Object) references);
    }
}
