package dev.mullion.sql.parse;

import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.apache.flink.shaded.guava33.com.google.common.collect.Lists;
import org.apache.flink.shaded.guava33.com.google.common.graph.Traverser;

/**
 * Walks parse trees with no recursion, which ANTLR's own walks use: a chain of ORs is as deep as it
 * is long.
 */
public final class Subtrees {
    private Subtrees() {}

    /** The node and all beneath it, in the order of the text. */
    public static List<ParseTree> of(ParseTree root) {
        return Lists.newArrayList(Traverser.forTree(Subtrees::children).depthFirstPreOrder(root));
    }

    /** Those that the grammar's rule with this index has made. */
    public static List<ParseTree> ofRule(ParseTree root, int rule) {
        return of(root).stream()
                .filter(
                        node ->
                                node instanceof ParserRuleContext context
                                        && context.getRuleIndex() == rule)
                .toList();
    }

    private static List<ParseTree> children(ParseTree node) {
        return node instanceof ParserRuleContext rule && rule.children != null
                ? rule.children
                : List.of();
    }
}
