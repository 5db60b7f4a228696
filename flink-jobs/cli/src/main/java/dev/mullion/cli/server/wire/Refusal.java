package dev.mullion.cli.server.wire;

/** A request that the client gets an error for. */
public final class Refusal extends RuntimeException {
    private final ErrorCode code;

    Refusal(ErrorCode code, String message) {
        super(message);
        this.code = code;
    }

    public ErrorCode code() {
        return code;
    }

    public Packet packet() {
        return code.packet(String.valueOf(getMessage()));
    }
}
