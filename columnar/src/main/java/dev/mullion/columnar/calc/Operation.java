package dev.mullion.columnar.calc;

import dev.mullion.columnar.block.Column;
import java.io.Serializable;

/**
 * Computes a whole column from whole columns. Truth values are 0 and 1. An operation throws an
 * {@link ArithmeticException} if a value is beyond it, even one in a row that is NULL.
 */
public interface Operation extends Serializable {
    Column apply(Column... operands);
}
