package dev.mullion.benchmarks;

import java.util.Locale;

/** The suites that a run can name. */
enum Suite {
    WINDOWS(10_000_000, WindowSuite::run),
    STREAM_WINDOWS(4_000_000, StreamWindowSuite::run),
    TABLES(100_000_000, TableSuite::run),
    DASHBOARD(50_000_000, DashboardSuite::run),
    LOADS(10_000_000, LoadSuite::run),
    KAFKA(5_000_000, KafkaSuite::run),
    LATENCY(10_000, LatencySuite::run),
    SCALING(100_000_000, ScalingSuite::run),
    TPCH(TpcSuite.ROWS, TpcSuite::tpch),
    TPCDS(TpcSuite.ROWS, TpcSuite::tpcds),
    LAYOUT(10_000_000, (arena, rows) -> new LayoutSuite(arena, rows).run());

    interface Body {
        void run(Arena arena, long rows) throws Exception;
    }

    /** The size at which the targets hold. */
    final long rows;

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas have no state.
    final Body body;

    Suite(long rows, Body body) {
        this.rows = rows;
        this.body = body;
    }

    static Suite named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
