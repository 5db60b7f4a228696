package dev.mullion.udf.aggregates;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RetractableDoubleSumTest {
    private final RetractableDoubleSum sum = new RetractableDoubleSum();

    @Test
    void aValueThatIsTakenBackLeavesNoTrace() {
        Random random = new Random(7);
        List<Double> passing =
                new ArrayList<>(
                        List.of(Double.NaN, 1 / 0.0, -1 / 0.0, Double.MAX_VALUE, Double.MAX_VALUE));
        random.longs(500).forEach(bits -> passing.add(Double.longBitsToDouble(bits)));
        RetractableDoubleSum.Total total = sum.createAccumulator();
        RetractableDoubleSum.Total other = sum.createAccumulator();

        sum.accumulate(total, 0.1);
        passing.forEach(value -> sum.accumulate(total, value));
        assertThat(sum.getValue(total)).isNaN();
        Collections.shuffle(passing, random);
        passing.forEach(value -> sum.retract(random.nextBoolean() ? total : other, value));
        sum.merge(total, List.of(other));

        assertThat(sum.getValue(total)).isEqualTo(0.1);
        sum.retract(total, 0.1);
        assertThat(sum.getValue(total)).isNull();
    }
}
