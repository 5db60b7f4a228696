package dev.mullion.cli.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives tests one server with the default options, and ends it after the last of them. */
final class SharedServer implements ParameterResolver {
    private record Running(ServerProcess server, Path folder) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            server.close();
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == ServerProcess.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Running.class, key -> start(), Running.class)
                .server();
    }

    private static Running start() {
        try {
            Path folder = Files.createTempDirectory("server-test-");
            return new Running(new ServerProcess(folder), folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
