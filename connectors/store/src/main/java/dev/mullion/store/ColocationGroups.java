package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.CatalogState.Member;
import dev.mullion.store.colocation.Colocation;
import dev.mullion.store.colocation.GroupSchema;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.table.Ledger.Membership;
import dev.mullion.store.table.TableMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The colocation groups of a warehouse. A table first gets a ticket from the catalog, whose one
 * compare-and-set lets no two unlike tables in. It is a member once it has committed that ticket.
 */
public final class ColocationGroups {
    private static final String GLOBAL_PREFIX = "__global__";

    /** A ticket that its table has not committed by then was left by a killed process. */
    private static final Duration TICKET_TIME = Duration.ofMinutes(1);

    private final Warehouse warehouse;
    private final CatalogLog catalog;

    /**
     * A row of SHOW PROC '/colocation_group'.
     *
     * @param databaseId 0 for a global group
     * @param tables their names by their ids
     */
    public record Group(
            long databaseId,
            long id,
            String name,
            SortedMap<Long, TableName> tables,
            GroupSchema schema) {}

    ColocationGroups(Warehouse warehouse, CatalogLog catalog) {
        this.warehouse = warehouse;
        this.catalog = catalog;
    }

    public List<Group> groups() {
        CatalogState state = catalog.read();
        Map<String, TableName> names = state.storedTables();
        Map<Long, Group> groups = new HashMap<>();
        state.members()
                .forEach(
                        (ticket, member) -> {
                            TableName table = names.get(member.table());
                            if (table != null && committed(ticket, member)) {
                                groups.computeIfAbsent(
                                                member.groupId(),
                                                id ->
                                                        new Group(
                                                                member.database(),
                                                                id,
                                                                member.group(),
                                                                new TreeMap<>(),
                                                                member.schema()))
                                        .tables()
                                        .put(Ids.of(member.table()), table);
                            }
                        });
        return groups.values().stream()
                .sorted(Comparator.comparingLong(Group::databaseId).thenComparing(Group::name))
                .toList();
    }

    /** A ticket for the group that the table's properties name, or null if they name none. */
    @Nullable Membership admit(String table, String database, TableMetadata metadata) {
        String group = metadata.definition().properties().getOrDefault(Colocation.PROPERTY, "");
        if (group.isEmpty()) {
            return null;
        }
        GroupSchema schema = GroupSchema.of(metadata);
        String ticket = UUID.randomUUID().toString();
        return catalog.update(
                state -> {
                    long scope =
                            group.regionMatches(true, 0, GLOBAL_PREFIX, 0, GLOBAL_PREFIX.length())
                                    ? 0
                                    : state.database(database).id();
                    Predicate<Member> inGroup =
                            member ->
                                    member.database() == scope
                                            && member.group().equalsIgnoreCase(group);
                    for (Map.Entry<String, Member> entry :
                            List.copyOf(state.members().entrySet())) {
                        if (inGroup.test(entry.getValue())
                                && !entry.getValue().table().equals(table)) {
                            check(state, entry.getKey(), entry.getValue(), schema);
                        }
                    }
                    Optional<Member> founder =
                            state.members().values().stream().filter(inGroup).findFirst();
                    String name = founder.map(Member::group).orElse(group);
                    long id = founder.map(Member::groupId).orElseGet(Ids::next);
                    if (!state.hasDropped(table)) {
                        state.members()
                                .put(
                                        ticket,
                                        new Member(
                                                table,
                                                scope,
                                                name,
                                                id,
                                                schema,
                                                warehouse.clock().millis()));
                    }
                    return new Membership(ticket, scope, name);
                });
    }

    void revoke(@Nullable Membership membership) {
        if (membership != null) {
            catalog.update(state -> state.members().remove(membership.ticket()) != null);
        }
    }

    /** Lets tables that were recovered or moved join their groups anew. Returns warnings. */
    List<String> rejoin(List<TableName> tables) {
        List<String> warnings = new ArrayList<>();
        for (TableName name : tables) {
            if (LeaseScope.call(
                    () -> warehouse.table(name).snapshot().ledger().membership() != null)) {
                try {
                    warehouse.setProperties(name, Map.of());
                } catch (UserError misfit) {
                    warehouse.setProperties(name, Map.of(Colocation.PROPERTY, ""));
                    warnings.add(
                            "Table '%s' has left its colocation group. %s"
                                    .formatted(name, misfit.getMessage()));
                }
            }
        }
        return warnings;
    }

    /** Fails if the table does not fit beside a member, unless that one's ticket was abandoned. */
    private void check(CatalogState state, String ticket, Member member, GroupSchema table) {
        try {
            member.schema().check(table, member.group());
        } catch (UserError misfit) {
            boolean old =
                    member.sinceMillis() < warehouse.clock().millis() - TICKET_TIME.toMillis();
            boolean staged = state.staged().containsKey(member.table());
            if (!old
                    || (staged
                            ? warehouse.table(member.table()).leases().inUse()
                            : committed(ticket, member))) {
                throw misfit;
            }
            state.members().remove(ticket);
        }
    }

    private boolean committed(String ticket, Member member) {
        return LeaseScope.call(
                        () ->
                                Optional.ofNullable(
                                        warehouse
                                                .table(member.table())
                                                .snapshot()
                                                .ledger()
                                                .membership()))
                .filter(membership -> membership.ticket().equals(ticket))
                .isPresent();
    }
}
