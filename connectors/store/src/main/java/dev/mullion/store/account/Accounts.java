package dev.mullion.store.account;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.OwnerOnly;
import dev.mullion.store.io.VersionedRecord;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The accounts of a warehouse, which any number of threads and processes may use at once. */
public final class Accounts {
    public static final String ROOT_PASSWORD_VARIABLE = "MULLION_ROOT_PASSWORD";

    private final Warehouse warehouse;
    private final Location directory;
    private final Location generated;
    private final VersionedRecord<State> versions;

    record State(int formatVersion, List<Account> accounts) {}

    public Accounts(Warehouse warehouse) {
        this.warehouse = warehouse;
        directory = warehouse.root().resolve("accounts");
        generated = directory.resolve("root-password");
        versions =
                new VersionedRecord<>(
                        directory,
                        State.class,
                        new State(Json.FORMAT_VERSION, List.of()),
                        state -> new State(Json.FORMAT_VERSION, new ArrayList<>(state.accounts)),
                        1);
    }

    public List<Account> all() {
        return List.copyOf(versions.read().accounts);
    }

    /**
     * Gives root this password or, if there is none and root has none yet, a random one.
     *
     * @return the file that holds the random password, for as long as that is root's
     */
    public Optional<String> ensureRoot(@Nullable String password) {
        if (password != null && password.isEmpty()) {
            throw new UserError(
                    ROOT_PASSWORD_VARIABLE + " is empty. Give it a password, or unset it.");
        }
        if (password != null) {
            edit(accounts -> setRootPassword(accounts, Password.of(password)));
        } else if (root().isEmpty()) {
            Password random = generate();
            edit(accounts -> accounts.putIfAbsent(UserName.ROOT, root(random)));
        }
        return generated.exists() ? Optional.of(generated.toString()) : Optional.empty();
    }

    /** Root comes into being with its first password. */
    public static void setRootPassword(Map<UserName, Account> accounts, Password password) {
        accounts.merge(UserName.ROOT, root(password), (old, fresh) -> old.withPassword(password));
    }

    /**
     * Logs a client in, if {@code proof} holds for its account's password. The proof is asked once
     * whether or not there is such an account, so that a client cannot tell.
     */
    public Optional<Login> logIn(String user, InetAddress client, Predicate<Password> proof) {
        Password decoy = Password.of(Password.randomText());
        Optional<Account> account =
                all().stream()
                        .filter(
                                known ->
                                        known.name().user().equals(user)
                                                && known.name().admits(client))
                        .min(Comparator.comparing(Account::name, UserName.NARROWEST_FIRST));
        boolean proven = proof.test(account.map(Account::password).orElse(decoy));
        String host = client.isLoopbackAddress() ? UserName.LOOPBACK : client.getHostAddress();
        return account.filter(found -> proven)
                .map(found -> new Login(warehouse, this, found, host));
    }

    /** Changes accounts in one step. The edit may be run more than once. */
    public void edit(Consumer<Map<UserName, Account>> edit) {
        OwnerOnly.restrict(directory);
        var unused =
                versions.update(
                        state -> {
                            Map<UserName, Account> accounts = new LinkedHashMap<>();
                            state.accounts.forEach(
                                    account -> accounts.put(account.name(), account));
                            edit.accept(accounts);
                            state.accounts.clear();
                            return state.accounts.addAll(accounts.values());
                        });
        if (generated.exists()
                && root().filter(root -> !root.password().equals(readGenerated())).isPresent()) {
            generated.files().deleteQuietly(generated.path());
        }
        OwnerOnly.restrict(directory);
    }

    private Optional<Account> root() {
        return all().stream().filter(account -> account.name().equals(UserName.ROOT)).findFirst();
    }

    private static Account root(Password password) {
        return Account.of(UserName.ROOT, password)
                .granted(Set.of(Privilege.ADMINISTER), Scope.EVERYTHING);
    }

    /** Of servers that start together, the first to write the file decides. */
    private Password generate() {
        if (directory.files().isObjectStore()) {
            throw new UserError(
                    "Root has no password, and shared storage cannot keep a generated one private. Set "
                            + ROOT_PASSWORD_VARIABLE
                            + ".");
        }
        OwnerOnly.restrict(directory);
        try {
            directory.files().tryToWriteAtomic(generated.path(), Password.randomText() + "\n");
        } catch (IOException e) {
            throw unwritable(e);
        }
        return readGenerated();
    }

    private Password readGenerated() {
        return generated.read(text -> Password.of(text.strip()));
    }

    private UserError unwritable(IOException failure) {
        return new UserError(
                "Cannot write %s: %s.".formatted(directory, FileErrors.reason(failure)), failure);
    }
}
