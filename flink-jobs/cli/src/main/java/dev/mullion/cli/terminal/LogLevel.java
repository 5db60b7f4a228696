package dev.mullion.cli.terminal;

/** How much goes to the log. Libraries never log below info, where they would show secrets. */
public enum LogLevel {
    OFF("off", "off"),
    ERROR("error", "off"),
    WARN("warn", "off"),
    INFO("info", "off"),
    DEBUG("debug", "warn"),
    TRACE("debug", "info");

    private static final String PREFIX = "org.slf4j.simpleLogger.";

    private final String ours;
    private final String libraries;

    LogLevel(String ours, String libraries) {
        this.ours = ours;
        this.libraries = libraries;
    }

    /** Overrides simplelogger.properties. A logger that exists already keeps its level. */
    public void apply() {
        System.setProperty(PREFIX + "log.dev.mullion", ours);
        System.setProperty(PREFIX + "defaultLogLevel", libraries);
    }
}
