package dev.mullion.udf.functions;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** More SQL names for a kernel and all its overloads. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Synonyms {
    String[] value();
}
