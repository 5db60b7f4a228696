package dev.mullion.cli.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mullion.cli.server.wire.ErrorCode;
import dev.mullion.cli.server.wire.Field;
import dev.mullion.cli.server.wire.Packet;
import dev.mullion.cli.server.wire.Payload;
import dev.mullion.cli.server.wire.Wire;
import dev.mullion.sql.statement.ClientVariables;
import dev.mullion.store.account.Login;
import java.io.IOException;
import java.net.InetAddress;
import java.security.SecureRandom;

/** The greeting, TLS and the login. Both methods prove a password without sending it. */
final class Handshake {
    static final int LOCAL_FILES = 1 << 7;
    static final int MULTI_STATEMENTS = 1 << 16;

    /** MariaDB's clients take this bit to mean that the server is not MariaDB. */
    private static final int LONG_PASSWORD = 1;

    private static final int FOUND_ROWS = 1 << 1;
    private static final int LONG_FLAG = 1 << 2;
    private static final int WITH_DATABASE = 1 << 3;
    private static final int PROTOCOL_41 = 1 << 9;
    private static final int SSL = 1 << 11;
    private static final int TRANSACTIONS = 1 << 13;
    private static final int SECURE_CONNECTION = 1 << 15;
    private static final int MULTI_RESULTS = 1 << 17;
    private static final int PLUGIN_AUTH = 1 << 19;
    private static final int COUNTED_AUTH_DATA = 1 << 21;
    private static final int OFFERED =
            LONG_PASSWORD
                    | FOUND_ROWS
                    | LONG_FLAG
                    | WITH_DATABASE
                    | LOCAL_FILES
                    | PROTOCOL_41
                    | SSL
                    | TRANSACTIONS
                    | SECURE_CONNECTION
                    | MULTI_STATEMENTS
                    | MULTI_RESULTS
                    | PLUGIN_AUTH
                    | COUNTED_AUTH_DATA;

    private static final String NATIVE = "mysql_native_password";
    private static final String SHA2 = "caching_sha2_password";
    private static final int NONCE_BYTES = 20;
    private static final int NATIVE_PROOF_BYTES = 20;
    private static final int SHA2_PROOF_BYTES = 32;
    private static final int MAX_PACKET_BYTES = 1 << 16;

    /** The client's largest packet, its character set, and zeros. */
    private static final int UNUSED_BYTES = 28;

    private static final SecureRandom RANDOM = new SecureRandom();

    /**
     * @param database empty if the client named none
     */
    record Entry(Login login, String database) {}

    private final Server server;
    private final Wire wire;
    private final String nonce = nonce();
    private int capabilities;

    Handshake(Server server, Wire wire) {
        this.server = server;
        this.wire = wire;
    }

    boolean has(int capability) {
        return (capabilities & capability) != 0;
    }

    /** Does everything but say OK. */
    Entry greet(long connectionId) throws IOException {
        wire.write(greeting(connectionId));
        Payload reply = readReply();
        if (has(SSL)) {
            wire.link().startTls(server.tls);
            reply = readReply();
        } else if (server.options.get(MySqlOptions.REQUIRE_TLS)) {
            throw ErrorCode.TLS_REQUIRED.refuse(
                    "The server takes only connections with TLS. Turn it on in the client.");
        }
        String user = reply.terminated();
        byte[] proof = has(COUNTED_AUTH_DATA) ? reply.counted() : reply.bytes(reply.int1());
        String database = has(WITH_DATABASE) ? reply.terminated() : "";
        return new Entry(logIn(user, reply.terminated(), proof), database);
    }

    /** COM_CHANGE_USER. */
    Entry changeUser(Payload command) throws IOException {
        String user = command.terminated();
        byte[] proof = command.bytes(command.int1());
        String database = command.terminated();
        if (command.hasMore()) {
            command.int2();
        }
        // Clients differ in which nonce they answer here, so those that can are asked again.
        return new Entry(
                logIn(user, command.terminated(), has(PLUGIN_AUTH) ? new byte[0] : proof),
                database);
    }

    private Packet greeting(long connectionId) {
        return new Packet()
                .int1(10)
                .terminated(ClientVariables.VERSION)
                .integer(connectionId, 4)
                .terminated(nonce.substring(0, 8))
                .int2(OFFERED)
                .int1(Field.UTF8)
                .int2(Answers.AUTOCOMMIT)
                .int2(OFFERED >>> 16)
                .int1(NONCE_BYTES + 1)
                .rest(new byte[10])
                .terminated(nonce.substring(8))
                .terminated(NATIVE);
    }

    private Payload readReply() throws IOException {
        Payload reply = wire.read(MAX_PACKET_BYTES);
        capabilities = (int) reply.integer(4) & OFFERED;
        if (!has(PROTOCOL_41) || !has(SECURE_CONNECTION)) {
            throw ErrorCode.BAD_HANDSHAKE.refuse(
                    "Bad handshake: the client must speak the protocol of MySQL 4.1 or later.");
        }
        reply.bytes(UNUSED_BYTES);
        return reply;
    }

    private Login logIn(String user, String method, byte[] offered) throws IOException {
        boolean sha2 = has(PLUGIN_AUTH) && method.equals(SHA2);
        boolean usable =
                sha2
                        ? offered.length == SHA2_PROOF_BYTES
                        : method.equals(NATIVE) && offered.length == NATIVE_PROOF_BYTES;
        byte[] proof = usable || !has(PLUGIN_AUTH) ? offered : askAgain(sha2 ? SHA2 : NATIVE);
        byte[] challenge = nonce.getBytes(US_ASCII);
        InetAddress client = wire.link().peer().getAddress();
        Login login =
                server.accounts
                        .logIn(
                                user,
                                client,
                                password ->
                                        sha2
                                                ? password.matchesSha2(challenge, proof)
                                                : password.matchesNative(challenge, proof))
                        .orElseThrow(
                                () ->
                                        ErrorCode.LOGIN_DENIED.refuse(
                                                "Access denied for user '%s'@'%s' (using password: %s)"
                                                        .formatted(
                                                                user,
                                                                client.getHostAddress(),
                                                                proof.length > 1 ? "YES" : "NO")));
        if (sha2) {
            // The method's own word for "the proof was enough".
            wire.write(new Packet().int1(1).int1(3));
        }
        return login;
    }

    private byte[] askAgain(String method) throws IOException {
        wire.write(new Packet().int1(0xFE).terminated(method).terminated(nonce));
        return wire.read(MAX_PACKET_BYTES).rest();
    }

    /** Some clients read it as a string, so it is printable. */
    private static String nonce() {
        return new String(RANDOM.ints(NONCE_BYTES, '%', '~').toArray(), 0, NONCE_BYTES);
    }
}
