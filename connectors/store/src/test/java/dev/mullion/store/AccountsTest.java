package dev.mullion.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.account.Account;
import dev.mullion.store.account.Accounts;
import dev.mullion.store.account.Login;
import dev.mullion.store.account.Password;
import dev.mullion.store.account.UserName;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccountsTest {
    private static final byte[] NONCE = "0123456789abcdefghij".getBytes(UTF_8);
    private static final byte[] NATIVE_REPLY =
            HexFormat.of().parseHex("7fd1772c103ab8cac9c85a6c811c5234d09cc413");
    private static final byte[] SHA2_REPLY =
            HexFormat.of()
                    .parseHex("18eb919bab6ec1773d60ceeb8e694273d8e729ddf368c76720d233f63c3c08af");

    @TempDir Path directory;

    /** Each call stands for another process. */
    private Accounts open() {
        return new Accounts(Warehouse.open(directory.toString()));
    }

    private Optional<Login> logIn(String user, String password, int... address) throws IOException {
        byte[] octets = {
            (byte) address[0], (byte) address[1], (byte) address[2], (byte) address[3]
        };
        return open().logIn(
                        user,
                        InetAddress.getByAddress(octets),
                        known -> known.matches(password.getBytes(UTF_8)));
    }

    private void create(String user, String host) {
        UserName name = new UserName(user, host);
        open().edit(accounts -> accounts.put(name, Account.of(name, Password.of("of " + host))));
    }

    private static void together(int threads, IntConsumer work) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            IntStream.range(0, threads)
                    .mapToObj(thread -> CompletableFuture.runAsync(() -> work.accept(thread), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void aReplyProvesOnePasswordForOneChallenge() {
        Password password = Password.of("sésame");
        byte[] otherNonce = new byte[NONCE.length];
        assertThat(password.matchesNative(NONCE, NATIVE_REPLY)).isTrue();
        assertThat(password.matchesSha2(NONCE, SHA2_REPLY)).isTrue();
        assertThat(password.matchesNative(otherNonce, NATIVE_REPLY)).isFalse();
        assertThat(password.matchesSha2(otherNonce, SHA2_REPLY)).isFalse();
        assertThat(password.matchesNative(NONCE, SHA2_REPLY)).isFalse();
        assertThat(password.matchesSha2(NONCE, new byte[0])).isFalse();
        assertThat(password.matches(new byte[0])).isFalse();
        assertThat(Password.of("sesame").matchesNative(NONCE, NATIVE_REPLY)).isFalse();
        assertThat(Password.of("sesame").matchesSha2(NONCE, SHA2_REPLY)).isFalse();
    }

    @Test
    void rootGetsARandomPasswordThatOnlyTheOwnerReads() throws IOException {
        assertThat(logIn("root", "", 127, 0, 0, 1)).isEmpty();
        together(4, server -> assertThat(open().ensureRoot(null)).isPresent());
        Path file = Path.of(open().ensureRoot(null).orElseThrow());
        String password = Files.readString(file).strip();
        assertThat(password).hasSize(32);
        assertThat(logIn("root", password, 127, 0, 0, 1).orElseThrow().isAdministrator()).isTrue();
        assertThat(logIn("root", "", 127, 0, 0, 1)).isEmpty();
        Path folder = directory.resolve("accounts");
        assertThat(Files.getPosixFilePermissions(folder))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        for (Path secret : List.of(file, folder.resolve("1.json"))) {
            assertThat(Files.getPosixFilePermissions(secret))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
        assertThat(folder.resolve("1.json")).content().doesNotContain(password);
    }

    @Test
    void aGivenPasswordReplacesRootsAndItsFile() throws IOException {
        Path file = Path.of(open().ensureRoot(null).orElseThrow());
        String generated = Files.readString(file).strip();
        assertThat(open().ensureRoot("given")).isEmpty();
        assertThat(open().ensureRoot(null)).isEmpty();
        assertThat(file).doesNotExist();
        assertThat(logIn("root", generated, 127, 0, 0, 1)).isEmpty();
        assertThat(logIn("root", "given", 127, 0, 0, 1)).isPresent();
        assertThatThrownBy(() -> open().ensureRoot(""))
                .hasMessageContaining("MULLION_ROOT_PASSWORD is empty");
    }

    @Test
    void aClientGetsTheNarrowestAccountThatAdmitsIt() throws IOException {
        List.of("%", "10.%", "10.1.%", "10.1.2.3", "localhost")
                .forEach(host -> create("ann", host));
        create("bob", "10.1.%");
        assertThat(logIn("ann", "of localhost", 127, 0, 0, 1)).isPresent();
        assertThat(logIn("ann", "of %", 127, 0, 0, 1)).isEmpty();
        assertThat(logIn("ann", "of 10.1.2.3", 10, 1, 2, 3)).isPresent();
        assertThat(logIn("ann", "of 10.1.%", 10, 1, 2, 33)).isPresent();
        assertThat(logIn("ann", "of 10.%", 10, 11, 2, 3)).isPresent();
        assertThat(logIn("ann", "of %", 110, 1, 2, 3)).isPresent();
        assertThat(logIn("bob", "of 10.1.%", 10, 11, 0, 1)).isEmpty();
        assertThat(logIn("Bob", "of 10.1.%", 10, 1, 0, 1)).isEmpty();
    }

    @Test
    void anUnknownUserIsAskedForProofAndStillRefused() {
        List<Password> asked = new ArrayList<>();
        assertThat(open().logIn("nobody", InetAddress.getLoopbackAddress(), asked::add)).isEmpty();
        assertThat(asked).hasSize(1);
    }

    @Test
    void onAnObjectStoreRootNeedsAGivenPassword() throws IOException {
        try (StandInS3 s3 = new StandInS3()) {
            Accounts accounts = new Accounts(Warehouse.open(s3.address(), s3.options()));
            assertThatThrownBy(() -> accounts.ensureRoot(null))
                    .hasMessageContaining("Set MULLION_ROOT_PASSWORD");
            List.of("one", "two", "three").forEach(accounts::ensureRoot);
            assertThat(new Accounts(Warehouse.open(s3.address(), s3.options())).all())
                    .extracting(Account::password)
                    .containsExactly(Password.of("three"));
        }
    }

    @Test
    void rivalChangesAreAllKept() {
        together(
                4,
                thread -> IntStream.range(0, 10).forEach(user -> create(thread + "-" + user, "%")));
        assertThat(open().all()).hasSize(40);
    }
}
