package dev.mullion.udf.kernel;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Binds a class's kernels as a subclass of {@link BoundKernel} that calls them directly, so that
 * the JIT can inline them into a query. Its public constructor takes what that of its base takes.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface BoundAs {
    Class<? extends BoundKernel> value();
}
