package dev.mullion.sql.index;

import dev.mullion.connector.source.StoredRows;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.table.TableMetadata;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Picks the index for one scan, and notes why each other was passed over. */
final class IndexChoice {
    private static final Comparator<Candidate> BEST_FIRST =
            Comparator.comparing((Candidate candidate) -> !candidate.asked)
                    .thenComparing(candidate -> candidate.match.cost(), IndexCost.CHEAPEST_FIRST);

    private record Candidate(IndexDefinition index, IndexMatch match, boolean asked) {}

    private final StoredScan base;
    private final Demand demand;

    IndexChoice(StoredScan base, Demand demand) {
        this.base = base;
        this.demand = demand;
    }

    Supply supply() {
        Map<String, String> reasons = new HashMap<>();
        List<Candidate> candidates = new ArrayList<>();
        List<IndexDefinition> indexes =
                base.metadata().indexes().stream().map(TableMetadata.Index::definition).toList();
        for (IndexDefinition index : indexes) {
            try {
                candidates.add(candidate(index));
            } catch (Mismatch mismatch) {
                reasons.put(index.name(), mismatch.getMessage());
            }
        }
        Candidate best = Collections.min(candidates, BEST_FIRST);
        for (Candidate other : candidates) {
            reasons.put(
                    other.index.name(),
                    best.asked && !other.asked
                            ? "USE_MV names another index"
                            : other.match.cost().against(best.match.cost()));
        }
        List<String> skipped =
                indexes.stream()
                        .map(IndexDefinition::name)
                        .filter(name -> !name.equals(best.index.name()))
                        .map(
                                name ->
                                        "skipped "
                                                + base.rows().label(name)
                                                + ": "
                                                + reasons.get(name))
                        .toList();
        return best.match.supply(skipped);
    }

    /** The base always is one. */
    private Candidate candidate(IndexDefinition index) {
        StoredRows.Hints hints = base.rows().hints();
        if (index.kind() != IndexDefinition.Kind.BASE) {
            if (hints.avoided().contains(index.name())) {
                throw new Mismatch("NO_USE_MV names it");
            }
            if (!base.config().get(IndexRewrite.ENABLED) && !hints.asked().contains(index.name())) {
                throw new Mismatch("enable_materialized_view_rewrite is off");
            }
        }
        IndexMatch match = IndexMatch.of(base, index, demand);
        return new Candidate(index, match, hints.asked().contains(index.name()));
    }
}
