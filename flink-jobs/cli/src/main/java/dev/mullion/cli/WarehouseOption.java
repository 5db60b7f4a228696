package dev.mullion.cli;

import picocli.CommandLine.Option;

/** The option that all commands share. */
final class WarehouseOption {
    @Option(
            names = "--warehouse",
            paramLabel = "DIR",
            defaultValue = "${env:MULLION_WAREHOUSE:-warehouse}",
            description =
                    "Where the tables are kept: a directory, or s3://bucket/prefix (default: ${DEFAULT-VALUE}).")
    String directory = "";
}
