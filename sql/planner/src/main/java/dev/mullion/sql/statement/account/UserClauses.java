package dev.mullion.sql.statement.account;

import dev.mullion.sql.access.Secrets;
import dev.mullion.sql.grammar.MullionParser.RestContext;
import dev.mullion.sql.grammar.MullionParser.SetPasswordContext;
import dev.mullion.sql.grammar.MullionParser.UserChangeContext;
import dev.mullion.sql.grammar.MullionParser.UserNameContext;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.store.account.Login;
import dev.mullion.store.account.Password;
import dev.mullion.store.account.UserName;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the name and the password that a statement gives a user. No error quotes a password. */
final class UserClauses {
    private static final Pattern PLUGIN =
            Pattern.compile("(?i)caching_sha2_password|mysql_native_password");
    private static final Pattern NATIVE_HASH = Pattern.compile("\\*\\p{XDigit}{40}");
    private static final Pattern CLAUSE =
            Pattern.compile(
                    "(?i)(DEFAULT ROLE|REQUIRE|WITH|PASSWORD(_EXPIRE|_HISTORY|_LOCK_TIME)?|ACCOUNT(_LOCK|_UNLOCK)?|COMMENT|ATTRIBUTE|FAILED_LOGIN_ATTEMPTS|RETAIN|DISCARD) .*");

    private UserClauses() {}

    /** No name, like CURRENT_USER, means the session's account. */
    static UserName name(@Nullable UserNameContext name, Login login) {
        if (name == null || name.alias() == null) {
            return login.name();
        }
        String host =
                name.USER_VARIABLE() == null
                        ? UserName.ANY_HOST
                        : Names.fold(Names.text(name.getStop()));
        return At.node(name, () -> new UserName(Names.of(name.alias()), host));
    }

    static Password password(UserChangeContext change) {
        if (change.password == null) {
            throw Positions.error(change, "A user needs a password. Add IDENTIFIED BY 'password'.");
        }
        if (change.plugin != null && !PLUGIN.matcher(Names.of(change.plugin)).matches()) {
            throw Positions.error(
                    change.plugin,
                    "This plugin is not supported. Every account works with caching_sha2_password and mysql_native_password.");
        }
        return Password.of(Names.text(change.password));
    }

    static String passwordText(SetPasswordContext statement) {
        String text = Names.text(statement.password);
        // Doris takes a bare string for a hash, and MySQL for the password.
        if (statement.PASSWORD().size() == 1 && NATIVE_HASH.matcher(text).matches()) {
            throw Positions.error(
                    statement.password,
                    "Password hashes are not supported. Give the password itself.");
        }
        return text;
    }

    /** Anything but a known clause may be part of a password that was quoted wrongly. */
    static void refuseOthers(RestContext rest) {
        if (rest.getChildCount() == 0) {
            return;
        }
        var clause = CLAUSE.matcher(SqlText.of(rest).replaceAll("\\s+", " ") + " ");
        throw clause.matches()
                ? Positions.error(
                        rest,
                        "The clause "
                                + clause.group(1).toUpperCase(Locale.ROOT)
                                + " is not supported: a user has only a password and privileges.")
                : Secrets.syntaxError();
    }
}
