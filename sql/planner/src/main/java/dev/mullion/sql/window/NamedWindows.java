package dev.mullion.sql.window;

import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.FrameContext;
import dev.mullion.sql.grammar.MullionParser.IdentifierContext;
import dev.mullion.sql.grammar.MullionParser.NamedWindowContext;
import dev.mullion.sql.grammar.MullionParser.OverContext;
import dev.mullion.sql.grammar.MullionParser.SortItemContext;
import dev.mullion.sql.grammar.MullionParser.WindowClauseContext;
import dev.mullion.sql.grammar.MullionParser.WindowSpecificationContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.Suggestions;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves an OVER clause against a WINDOW clause. A window may add to another, not change it. */
final class NamedWindows {
    private final Map<String, WindowSpecificationContext> definitions = new LinkedHashMap<>();
    private final Set<String> resolving = new HashSet<>();

    record Window(
            List<ExpressionContext> partition,
            List<SortItemContext> order,
            @Nullable FrameContext frame) {}

    private NamedWindows(@Nullable WindowClauseContext clause) {
        for (NamedWindowContext window :
                clause == null ? List.<NamedWindowContext>of() : clause.namedWindow()) {
            String name = Names.of(window.name);
            if (definitions.put(Names.fold(name), window.windowSpecification()) != null) {
                throw Positions.error(
                        window, "Window '" + name + "' is defined twice. Rename one of them.");
            }
        }
    }

    static Window resolve(OverContext over, @Nullable WindowClauseContext clause) {
        NamedWindows windows = new NamedWindows(clause);
        return over.name != null
                ? windows.named(over.name)
                : windows.specified(over.windowSpecification());
    }

    private Window named(IdentifierContext reference) {
        String name = Names.of(reference);
        WindowSpecificationContext definition = definitions.get(Names.fold(name));
        if (definition == null) {
            throw Positions.error(
                    reference,
                    "Window '"
                            + name
                            + "' is not defined. Define it in a WINDOW clause."
                            + Suggestions.didYouMean(name, definitions.keySet()));
        }
        if (!resolving.add(Names.fold(name))) {
            throw Positions.error(
                    reference,
                    "Window '" + name + "' is defined in terms of itself. Break the circle.");
        }
        return specified(definition);
    }

    private Window specified(WindowSpecificationContext own) {
        List<SortItemContext> order = own.orderBy() == null ? List.of() : own.orderBy().sortItem();
        if (own.base == null) {
            return new Window(own.partition, order, own.frame());
        }
        Window base = named(own.base);
        if (!own.partition.isEmpty()) {
            throw overrides(own, "PARTITION BY");
        }
        if (!order.isEmpty() && !base.order.isEmpty()) {
            throw overrides(own, "ORDER BY");
        }
        if (base.frame != null && (own.frame() != null || !order.isEmpty())) {
            throw overrides(own, "frame");
        }
        return new Window(
                base.partition,
                order.isEmpty() ? base.order : order,
                own.frame() == null ? base.frame : own.frame());
    }

    private static RuntimeException overrides(WindowSpecificationContext own, String part) {
        return Positions.error(
                own,
                "A window that builds on '"
                        + Names.of(own.base)
                        + "' cannot change its "
                        + part
                        + ". Write this window out in full.");
    }
}
