package dev.mullion.runtime.calc;

import java.net.URLClassLoader;
import java.util.function.Supplier;
import org.apache.flink.shaded.guava33.com.google.common.cache.Cache;
import org.apache.flink.shaded.guava33.com.google.common.cache.CacheBuilder;
import org.apache.flink.table.runtime.generated.GeneratedClass;

/**
 * Generated classes that outlive their job. Flink gives each job a new class loader, so each
 * statement would compile its expressions again, and the JIT would start on them from nothing.
 */
public final class GeneratedClasses {
    private static final Cache<String, Class<?>> CLASSES =
            CacheBuilder.newBuilder().maximumSize(256).build();

    private GeneratedClasses() {}

    public static Class<?> compile(GeneratedClass<?> generated, ClassLoader jobLoader) {
        return compile(generated.getCode(), () -> generated, jobLoader);
    }

    public static Class<?> shared(GeneratedClass<?> generated) {
        return shared(generated.getCode(), () -> generated);
    }

    /** A job with no jars of its own can do with our loader. */
    static Class<?> compile(String code, Supplier<GeneratedClass<?>> split, ClassLoader jobLoader) {
        return jobLoader instanceof URLClassLoader jars && jars.getURLs().length == 0
                ? shared(code, split)
                : split.get().compile(jobLoader);
    }

    /**
     * The key is the source as generated: Flink numbers the methods anew each time it splits one.
     */
    private static Class<?> shared(String code, Supplier<GeneratedClass<?>> split) {
        return CLASSES.asMap()
                .computeIfAbsent(
                        code, key -> split.get().compile(GeneratedClasses.class.getClassLoader()));
    }
}
