package dev.mullion.runtime.join;

/** Works on the rows of another fragment where they lie. */
interface OneInputFragment extends Fragment {
    Fragment input();

    @Override
    default boolean isDivisible() {
        return input().isDivisible();
    }

    /** A reader that expects as many rows as its input has. */
    abstract class SameEstimate implements Reader {
        private final Reader input;

        SameEstimate(Reader input) {
            this.input = input;
        }

        @Override
        public final double rows(int bucket) {
            return input.rows(bucket);
        }
    }
}
