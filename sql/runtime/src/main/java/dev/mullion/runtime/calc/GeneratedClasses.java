package dev.mullion.runtime.calc;

import java.net.URLClassLoader;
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

    /** A job with no jars of its own can do with our loader. */
    public static Class<?> compile(GeneratedClass<?> generated, ClassLoader jobLoader) {
        return jobLoader instanceof URLClassLoader jars && jars.getURLs().length == 0
                ? shared(generated)
                : generated.compile(jobLoader);
    }

    /**
     * The key is the source as generated: Flink numbers the methods anew each time it splits one.
     */
    public static Class<?> shared(GeneratedClass<?> generated) {
        return CLASSES.asMap()
                .computeIfAbsent(
                        generated.getCode(),
                        code -> generated.compile(GeneratedClasses.class.getClassLoader()));
    }
}
