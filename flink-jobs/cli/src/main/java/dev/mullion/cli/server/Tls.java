package dev.mullion.cli.server;

import dev.mullion.columnar.UserError;
import java.io.File;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.shaded.netty4.io.netty.handler.ssl.JdkSslContext;
import org.apache.flink.shaded.netty4.io.netty.handler.ssl.SslContextBuilder;
import org.apache.flink.shaded.netty4.io.netty.handler.ssl.SslProvider;
import org.apache.flink.shaded.netty4.io.netty.handler.ssl.util.SelfSignedCertificate;

/** The server's certificate. */
final class Tls {
    private Tls() {}

    static SSLContext context(ReadableConfig options) {
        if (options.getOptional(MySqlOptions.TLS_CERT).isEmpty()) {
            return selfSigned();
        }
        File certificates = new File(options.get(MySqlOptions.TLS_CERT));
        File key = new File(options.get(MySqlOptions.TLS_KEY));
        try {
            return context(SslContextBuilder.forServer(certificates, key));
        } catch (IllegalArgumentException | SSLException invalid) {
            throw new UserError(
                    "Cannot use %s and %s for TLS. Give PEM files, the key as BEGIN PRIVATE KEY (openssl pkey converts to that). %s"
                            .formatted(certificates, key, invalid.getMessage()),
                    invalid);
        }
    }

    /** As in MySQL, this hides the traffic but proves nothing about the server. */
    @SuppressWarnings("deprecation") // Its successor needs Bouncy Castle.
    private static SSLContext selfSigned() {
        try {
            SelfSignedCertificate made =
                    SelfSignedCertificate.builder()
                            .fqdn("localhost")
                            .algorithm("EC")
                            .bits(256)
                            .build();
            made.delete();
            return context(SslContextBuilder.forServer(made.key(), made.cert()));
        } catch (CertificateException | SSLException e) {
            throw new UserError(
                    "Cannot make a certificate for TLS. Give tls-cert and tls-key. "
                            + e.getMessage(),
                    e);
        }
    }

    private static SSLContext context(SslContextBuilder builder) throws SSLException {
        return ((JdkSslContext) builder.sslProvider(SslProvider.JDK).build()).context();
    }
}
