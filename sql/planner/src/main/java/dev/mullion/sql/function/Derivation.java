package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.Collation;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * An expression's collation, and how firmly it holds when it meets another: MySQL's coercibility.
 *
 * @param rival in a conflict the other collation, and else the same one
 */
record Derivation(Strength strength, Collation collation, Collation rival) {
    /** Of literals, of other types than text, and of columns that declare no collation. */
    static final Derivation NONE = new Derivation(Strength.NONE, Collation.UTF8MB4_0900_BIN);

    /** Each holds those before it, and so prevails over them. */
    private static final List<String> CHARACTER_SETS =
            List.of("ascii", "latin1", "utf8mb3", "utf8mb4", "binary");

    private static final Comparator<Derivation> PRECEDENCE =
            Comparator.comparing(Derivation::strength)
                    .thenComparing(each -> CHARACTER_SETS.indexOf(each.collation.characterSet()))
                    .thenComparing(
                            each ->
                                    each.strength == Strength.COLUMN
                                            && each.collation.name().endsWith("_BIN"));

    enum Strength {
        NONE,
        COLUMN,
        /** Made of columns whose collations do not go together. */
        CONFLICT,
        CLAUSE
    }

    Derivation(Strength strength, Collation collation) {
        this(strength, collation, collation);
    }

    Derivation meet(Derivation other) {
        int order = PRECEDENCE.compare(this, other);
        if (order != 0 || collation == other.collation || strength == Strength.CONFLICT) {
            return order < 0 ? other : this;
        }
        Derivation conflict = new Derivation(Strength.CONFLICT, collation, other.collation);
        return strength == Strength.CLAUSE ? conflict.settledFor("COLLATE") : conflict;
    }

    /** This derivation, which must not be a conflict. */
    Derivation settledFor(String operation) {
        if (strength == Strength.CONFLICT) {
            throw new UserError(
                    "Illegal mix of collations %s and %s for operation '%s'. Choose one with a single COLLATE clause."
                            .formatted(collation, rival, operation));
        }
        return this;
    }

    /** What sorts and groups a value on its own. */
    Collation order() {
        return strength == Strength.CONFLICT ? Collation.UTF8MB4_BIN : collation;
    }

    /** The collation of a column that holds the value. */
    Optional<Collation> declared() {
        return strength == Strength.NONE ? Optional.empty() : Optional.of(order());
    }
}
