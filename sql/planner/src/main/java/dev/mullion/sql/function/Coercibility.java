package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.Collation;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * An expression's collation, and how firmly it holds when it meets another, as in MySQL.
 *
 * @param rival in a conflict the other collation, and else the same one
 */
public record Coercibility(Strength strength, Collation collation, Collation rival) {
    /** Of literals, of other types than text, and of columns that declare no collation. */
    public static final Coercibility NONE =
            new Coercibility(Strength.NONE, Collation.UTF8MB4_0900_BIN);

    /** Each holds those before it, and so prevails over them. */
    private static final List<String> CHARACTER_SETS =
            List.of("ascii", "latin1", "utf8mb3", "utf8mb4", "binary");

    private static final Comparator<Coercibility> PRECEDENCE =
            Comparator.comparing(Coercibility::strength)
                    .thenComparing(each -> CHARACTER_SETS.indexOf(each.collation.characterSet()))
                    .thenComparing(
                            each ->
                                    each.strength == Strength.COLUMN
                                            && each.collation.name().endsWith("_BIN"));

    public enum Strength {
        NONE,
        COLUMN,
        /** Made of columns whose collations do not go together. */
        CONFLICT,
        CLAUSE
    }

    public Coercibility(Strength strength, Collation collation) {
        this(strength, collation, collation);
    }

    public Coercibility meet(Coercibility other) {
        int order = PRECEDENCE.compare(this, other);
        if (order != 0 || collation == other.collation || strength == Strength.CONFLICT) {
            return order < 0 ? other : this;
        }
        Coercibility conflict = new Coercibility(Strength.CONFLICT, collation, other.collation);
        return strength == Strength.CLAUSE ? conflict.settledFor("COLLATE") : conflict;
    }

    /** This coercibility, which must not be a conflict. */
    public Coercibility settledFor(String operation) {
        if (strength == Strength.CONFLICT) {
            throw new UserError(
                    "Illegal mix of collations %s and %s for operation '%s'. Choose one with a single COLLATE clause."
                            .formatted(collation, rival, operation));
        }
        return this;
    }

    /** What sorts and groups a value on its own. */
    public Collation order() {
        return strength == Strength.CONFLICT ? Collation.UTF8MB4_BIN : collation;
    }

    /** The collation of a column that holds the value. */
    public Optional<Collation> declared() {
        return strength == Strength.NONE ? Optional.empty() : Optional.of(order());
    }
}
