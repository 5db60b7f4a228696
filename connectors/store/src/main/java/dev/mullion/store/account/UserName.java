package dev.mullion.store.account;

import dev.mullion.columnar.UserError;
import java.net.InetAddress;
import java.util.Comparator;
import java.util.regex.Pattern;

/**
 * The name of an account, as in {@code 'ann'@'10.0.%'}.
 *
 * @param host the addresses that it may connect from
 */
public record UserName(String user, String host) {
    public static final String ANY_HOST = "%";
    static final String LOOPBACK = "localhost";
    private static final int MAX_LENGTH = 32;
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final Pattern HOST =
            Pattern.compile(LOOPBACK + "|(" + OCTET + "\\.){0,3}%|(" + OCTET + "\\.){3}" + OCTET);

    public static final UserName ROOT = new UserName("root", ANY_HOST);

    /** Of the accounts that an address fits, a client gets the first in this order. */
    static final Comparator<UserName> NARROWEST_FIRST =
            Comparator.<UserName, Boolean>comparing(name -> name.host.endsWith(ANY_HOST))
                    .thenComparing(name -> name.host.equals(LOOPBACK))
                    .thenComparing(name -> -name.host.length());

    public UserName {
        if (user.isBlank()
                || user.length() > MAX_LENGTH
                || user.chars().anyMatch(Character::isISOControl)) {
            throw new UserError(
                    "A user's name must have 1 to " + MAX_LENGTH + " printable characters.");
        }
        if (!HOST.matcher(host).matches()) {
            throw new UserError(
                    "The host '%s' is not supported. Give '%%', 'localhost', an IPv4 address, or the start of one as in '10.0.%%'."
                            .formatted(host));
        }
    }

    boolean admits(InetAddress client) {
        if (host.equals(LOOPBACK)) {
            return client.isLoopbackAddress();
        }
        String address = client.getHostAddress();
        return host.endsWith(ANY_HOST)
                ? address.startsWith(host.substring(0, host.length() - 1))
                : address.equals(host);
    }

    @Override
    public String toString() {
        return "'" + user + "'@'" + host + "'";
    }
}
