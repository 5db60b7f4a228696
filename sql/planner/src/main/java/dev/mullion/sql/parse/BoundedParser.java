package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionParser;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;

/** A parser that stops at the first mistake, and before its recursion can overflow the stack. */
final class BoundedParser extends MullionParser {
    /** No level of nesting passes through more rules than this. */
    private static final int RULES_PER_LEVEL = 10;

    private int depth;

    BoundedParser(TokenStream tokens, PredictionMode mode) {
        super(tokens);
        removeErrorListeners();
        setErrorHandler(new BailErrorStrategy());
        getInterpreter().setPredictionMode(mode);
    }

    @Override
    public void enterRule(ParserRuleContext node, int state, int rule) {
        super.enterRule(node, state, rule);
        descend();
    }

    @Override
    public void enterRecursionRule(ParserRuleContext node, int state, int rule, int precedence) {
        super.enterRecursionRule(node, state, rule, precedence);
        descend();
    }

    @Override
    public void exitRule() {
        depth--;
        super.exitRule();
    }

    @Override
    public void unrollRecursionContexts(ParserRuleContext parent) {
        depth--;
        super.unrollRecursionContexts(parent);
    }

    private void descend() {
        if (++depth > RULES_PER_LEVEL * SqlText.MAX_DEPTH) {
            throw SqlText.tooDeep(getCurrentToken());
        }
    }
}
