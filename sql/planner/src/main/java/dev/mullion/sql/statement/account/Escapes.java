package dev.mullion.sql.statement.account;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.SetSettingContext;
import dev.mullion.sql.grammar.MullionParser.StatementContext;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.parse.Tokens;
import dev.mullion.sql.statement.SetStatement;
import dev.mullion.sql.statement.Variable;
import dev.mullion.sql.statement.Variables;
import dev.mullion.store.account.Login;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.flink.configuration.CoreOptions;
import org.jspecify.annotations.Nullable;

/** Refuses the parts of an allowed statement by which a user could reach past their privileges. */
record Escapes(Login user) {
    private static final int MAX_WORKERS = 16;
    private static final Pattern OPTIONS_HINT =
            Pattern.compile("(?is)/\\*\\+.*\\bOPTIONS\\s*\\(.*");

    /** The names of classes, and the options of connectors. */
    void refuseIn(StatementContext statement) {
        String previous = "";
        for (Token token : Tokens.each(SqlText.of(statement.getParent()))) {
            if (token.getChannel() == Token.DEFAULT_CHANNEL) {
                if (token.getType() == MullionLexer.LEFT_PAREN
                        && previous.equalsIgnoreCase("object_of")) {
                    throw user.onlyAdministrator("call object_of(), which names a class");
                }
                previous = token.getText().replace("`", "");
            } else if (OPTIONS_HINT.matcher(token.getText()).matches()) {
                throw user.onlyAdministrator("give an OPTIONS hint");
            }
        }
    }

    boolean maySet(SetSettingContext set) {
        String name = SetStatement.name(set.settingName());
        if (!SetStatement.isVariable(set.settingName())
                || !isHarmless(Variables.named(name), set.expression())) {
            throw user.onlyAdministrator("set '" + name + "'");
        }
        return true;
    }

    /**
     * Our own variables change only how statements are read. Flink's settings can name anything.
     */
    private boolean isHarmless(Variable variable, @Nullable ExpressionContext value) {
        if (variable.option().equals(CoreOptions.DEFAULT_PARALLELISM)) {
            String workers = value == null ? "" : value.getText();
            if (!workers.matches("(?i)default|\\d{1,2}")
                    || NumberUtils.toInt(workers) > MAX_WORKERS) {
                throw user.onlyAdministrator(
                        "ask for anything but 0 to " + MAX_WORKERS + " workers");
            }
            return true;
        }
        return variable.option().key().startsWith("mullion.")
                || variable.name().equals("time_zone");
    }
}
