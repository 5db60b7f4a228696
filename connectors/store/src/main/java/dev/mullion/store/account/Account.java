package dev.mullion.store.account;

import dev.mullion.columnar.UserError;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * A user, with what they may do.
 *
 * @param id tells it from a dropped account of the same name
 */
public record Account(String id, UserName name, Password password, List<Grant> grants) {
    /** All that is held on one scope. */
    public record Grant(Scope scope, Set<Privilege> privileges) {
        /** MySQL's names for it. */
        public List<String> words() {
            return privileges.stream().sorted().flatMap(held -> held.words().stream()).toList();
        }
    }

    public static Account of(UserName name, Password password) {
        return new Account(UUID.randomUUID().toString(), name, password, List.of());
    }

    public boolean may(Privilege privilege, Scope scope) {
        return grants.stream()
                .anyMatch(
                        grant -> grant.scope.covers(scope) && grant.privileges.contains(privilege));
    }

    public Account withPassword(Password next) {
        return new Account(id, name, next, grants);
    }

    public Account granted(Set<Privilege> privileges, Scope scope) {
        Set<Privilege> held = held(scope);
        held.addAll(
                privileges.contains(Privilege.ADMINISTER)
                        ? EnumSet.allOf(Privilege.class)
                        : privileges);
        return holding(held, scope);
    }

    /** Whoever loses anything on a scope no longer administers it. */
    public Account revoked(Set<Privilege> privileges, Scope scope) {
        Set<Privilege> held = held(scope);
        if (!held.removeAll(privileges)) {
            throw new UserError(
                    "There is no such grant for %s on %s. Name it as SHOW GRANTS does."
                            .formatted(name, scope));
        }
        held.remove(Privilege.ADMINISTER);
        return holding(held, scope);
    }

    public Account withoutGrants() {
        return new Account(id, name, password, List.of());
    }

    private Set<Privilege> held(Scope scope) {
        Set<Privilege> held = EnumSet.noneOf(Privilege.class);
        grants.stream()
                .filter(grant -> grant.scope.sameAs(scope))
                .forEach(grant -> held.addAll(grant.privileges));
        return held;
    }

    private Account holding(Set<Privilege> privileges, Scope scope) {
        List<Grant> next = new ArrayList<>(grants);
        next.removeIf(grant -> grant.scope.sameAs(scope));
        if (!privileges.isEmpty()) {
            next.add(new Grant(scope, privileges));
        }
        return new Account(id, name, password, List.copyOf(next));
    }
}
