package dev.mullion.runtime.calc;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.exchange.Stage;
import dev.mullion.runtime.block.BlockOperator;
import dev.mullion.runtime.block.StageOperator;
import dev.mullion.udf.rows.ImmutableTypeInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.dag.Transformation;

/** Chains block Calcs to their input. Each of them puts out its own rows for every block. */
public final class CalcDataflow {
    private CalcDataflow() {}

    /** The steps are those under which EXPLAIN ANALYZE shows the time and the input's rows. */
    public static Transformation<Block> over(
            Transformation<Block> input, List<BlockCalc> calcs, String step, String inputStep) {
        return new StageOperator<Block, Block>(step, host -> stage(host, calcs, inputStep))
                .chainedTo(input, "BlockCalc", ImmutableTypeInfo.BLOCKS);
    }

    private static Stage<Block> stage(
            BlockOperator<Block> host, List<BlockCalc> calcs, String inputStep) throws Exception {
        Consumer<Block> counter = host.rowCounter(inputStep);
        List<Calculator> calculators = new ArrayList<>();
        for (BlockCalc calc : calcs) {
            Calculator calculator = calc.open(host.getRuntimeContext());
            host.closeAtEnd(calculator);
            calculators.add(calculator);
        }
        return Stage.of(
                counter.andThen(
                        block ->
                                calculators.forEach(
                                        calculator -> calculator.apply(block, host::emit))),
                () -> {});
    }
}
