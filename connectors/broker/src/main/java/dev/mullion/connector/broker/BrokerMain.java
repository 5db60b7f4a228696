package dev.mullion.connector.broker;

import java.io.IOException;
import java.io.OutputStream;

/** The child process. It runs the broker, and ends with its parent however that one ends. */
final class BrokerMain {
    private BrokerMain() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Thread watch = new Thread(BrokerMain::haltAtEndOfInput);
        watch.setDaemon(true);
        watch.start();
        Class.forName("kafka.Kafka")
                .getMethod("main", String[].class)
                .invoke(null, (Object) arguments);
    }

    private static void haltAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException ignored) {
            // The parent is gone either way.
        }
        Runtime.getRuntime().halt(1);
    }
}
