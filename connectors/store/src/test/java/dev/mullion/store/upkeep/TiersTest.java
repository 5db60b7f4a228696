package dev.mullion.store.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.store.table.DataFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TiersTest {
    private static final int LOADS = 4096;
    private static final DataFile.Bucket BUCKET = new DataFile.Bucket(0, 0, 0, 1);

    @ParameterizedTest
    @ValueSource(ints = {100, 100_000, 100_000_000})
    void runsAndRewritesGrowWithTheLogarithmOfTheLoads(int largestLoad) {
        Random random = new Random(largestLoad);
        List<DataFile> runs = new ArrayList<>();
        long loaded = 0;
        long rewritten = 0;
        for (int load = 1; load <= LOADS; load++) {
            runs.add(run(load, 1 + random.nextInt(largestLoad)));
            loaded += Tiers.cost(runs.subList(runs.size() - 1, runs.size()));
            for (List<DataFile> chosen = choose(runs, Long.MAX_VALUE);
                    !chosen.isEmpty();
                    chosen = choose(runs, Long.MAX_VALUE)) {
                rewritten += Tiers.cost(chosen);
                DataFile merged =
                        run(load, chosen.stream().mapToLong(DataFile::bytes).sum())
                                .withSequence(
                                        chosen.get(0).first(),
                                        chosen.get(chosen.size() - 1).last());
                chosen.clear();
                chosen.add(merged);
            }
            assertThat(runs).hasSizeLessThanOrEqualTo(16);
        }

        assertThat(rewritten).isLessThan(16 * loaded);
    }

    @Test
    void aMergeStaysWithinItsBudget() {
        List<DataFile> runs =
                List.of(run(1, 9_000_000), run(2, 9_000_000), run(3, 100_000), run(4, 100_000));

        assertThat(choose(runs, 1_000_000)).isEqualTo(runs.subList(2, 4));
        assertThat(choose(runs, 1000)).isEmpty();
    }

    @Test
    void largeRunsThatNeedNoMergingAreLeftAlone() {
        List<DataFile> runs = IntStream.range(1, 9).mapToObj(load -> run(load, 9_000_000)).toList();

        assertThat(Tiers.choose(runs, false, false, Long.MAX_VALUE)).isEmpty();
        assertThat(choose(runs, Long.MAX_VALUE)).isEqualTo(runs);
    }

    private static List<DataFile> choose(List<DataFile> runs, long budget) {
        return Tiers.choose(runs, true, false, budget);
    }

    private static DataFile run(int load, long bytes) {
        return DataFile.inSnapshot(
                        load, List.of(new DataFile(BUCKET, "run", bytes, 1, Map.of(), 0, 0)))
                .get(0);
    }
}
