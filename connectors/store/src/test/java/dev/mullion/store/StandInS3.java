package dev.mullion.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** One bucket in memory, on loopback, with the faults that no real server shows on demand. */
final class StandInS3 implements AutoCloseable {
    static final String SECRET = "made-up-secret";

    /** No answer: the connection is closed. */
    static final Answer LOST = new Answer(0, "");

    private static final String WRITER = "x-amz-meta-mullion-writer";
    private static final DateTimeFormatter HTTP_DATE =
            DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
                    .withZone(ZoneOffset.UTC);

    static {
        System.setProperty("aws.disableEc2Metadata", "true");
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    record Answer(int status, byte[] body, Map<String, String> headers) {
        Answer(int status, String body) {
            this(status, body.getBytes(UTF_8), Map.of());
        }

        static Answer error(int status, String code) {
            return new Answer(
                    status,
                    "<Error><Code>" + code + "</Code><Message>" + SECRET + "</Message></Error>");
        }
    }

    /** Stands between a request and the store, and may apply it late, twice or never. */
    interface Fault {
        Answer answer(Supplier<Answer> apply);
    }

    private record Stored(byte[] bytes, String writer, Instant time) {}

    private record Trap(Pattern request, Fault fault, boolean once) {}

    /** Each as its method, key and query. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    volatile boolean honoursConditions = true;

    private final NavigableMap<String, Stored> objects = new TreeMap<>();
    private final Map<String, NavigableMap<Integer, Stored>> uploads = new HashMap<>();
    private final List<Trap> traps = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    /** A process probes a warehouse once, and a later stand-in may get this one's port. */
    private final String prefix = UUID.randomUUID() + " é+%/";

    StandInS3() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    String address() {
        return "s3://bucket/" + prefix;
    }

    Map<String, String> options() {
        return Map.of(
                "s3.endpoint",
                "http://127.0.0.1:" + server.getAddress().getPort(),
                "s3.path.style.access",
                "true",
                "s3.access-key",
                "made-up-key",
                "s3.secret-key",
                SECRET);
    }

    void once(String request, Fault fault) {
        traps.add(new Trap(Pattern.compile(request), fault, true));
    }

    void always(String request, Fault fault) {
        traps.add(new Trap(Pattern.compile(request), fault, false));
    }

    void mend() {
        traps.clear();
    }

    synchronized List<String> keys(String pattern) {
        return objects.keySet().stream()
                .map(key -> key.substring(prefix.length()))
                .filter(key -> key.matches(pattern))
                .toList();
    }

    synchronized int unfinishedUploads() {
        return uploads.size();
    }

    /** Makes all objects look older. */
    synchronized void age(Duration time) {
        objects.replaceAll((key, old) -> new Stored(old.bytes, old.writer, old.time.minus(time)));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            String key = exchange.getRequestURI().getPath().replaceFirst("/bucket/?", "");
            String query = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
            String request =
                    exchange.getRequestMethod()
                            + " "
                            + key.replace(prefix, "")
                            + (query.isEmpty() ? "" : "?" + query);
            requests.add(request);
            Fault fault = spring(request);
            Answer answer = fault.answer(() -> apply(exchange, key, parameters(query), body));
            if (answer.status != LOST.status) {
                answer.headers.forEach(exchange.getResponseHeaders()::set);
                boolean empty = answer.body.length == 0 || request.startsWith("HEAD");
                exchange.sendResponseHeaders(answer.status, empty ? -1 : answer.body.length);
                if (!empty) {
                    exchange.getResponseBody().write(answer.body);
                }
            }
        }
    }

    private Fault spring(String request) {
        for (Trap trap : List.copyOf(traps)) {
            if (trap.request.matcher(request).matches() && (!trap.once || traps.remove(trap))) {
                return trap.fault;
            }
        }
        return Supplier::get;
    }

    private synchronized Answer apply(
            HttpExchange exchange, String key, Map<String, String> query, byte[] body) {
        String method = exchange.getRequestMethod();
        Stored sent =
                new Stored(
                        body,
                        Objects.requireNonNullElse(
                                exchange.getRequestHeaders().getFirst(WRITER), "none"),
                        Instant.now());
        if (query.containsKey("list-type")) {
            return list(query.get("prefix"), query.containsKey("delimiter"));
        } else if (query.containsKey("delete")) {
            Pattern.compile("<Key>(.*?)</Key>")
                    .matcher(new String(body, UTF_8))
                    .results()
                    .forEach(name -> objects.remove(name.group(1)));
            return new Answer(200, "<DeleteResult/>");
        } else if (query.containsKey("uploads") || query.containsKey("uploadId")) {
            return multipart(method, key, query, sent);
        } else if (method.equals("DELETE")) {
            objects.remove(key);
            return new Answer(204, "");
        } else if (!method.equals("PUT")) {
            return read(objects.get(key), exchange.getRequestHeaders().getFirst("Range"));
        } else if (honoursConditions
                && exchange.getRequestHeaders().containsKey("If-None-Match")
                && objects.containsKey(key)) {
            return Answer.error(412, "PreconditionFailed");
        }
        objects.put(key, sent);
        return new Answer(200, "");
    }

    private static Answer read(Stored object, String range) {
        if (object == null) {
            return Answer.error(404, "NoSuchKey");
        }
        int length = object.bytes.length;
        if (range == null) {
            return new Answer(
                    200,
                    object.bytes,
                    Map.of(
                            WRITER,
                            object.writer,
                            "Content-Length",
                            "" + length,
                            "Last-Modified",
                            HTTP_DATE.format(object.time)));
        }
        String[] ends = range.split("[=-]", -1);
        int from = Integer.parseInt(ends[1]);
        int to = Math.min(length, Integer.parseInt(ends[2]) + 1);
        return from >= length
                ? Answer.error(416, "InvalidRange")
                : new Answer(
                        206,
                        Arrays.copyOfRange(object.bytes, from, to),
                        Map.of("Content-Range", "bytes " + from + "-" + (to - 1) + "/" + length));
    }

    private Answer list(String below, boolean oneLevel) {
        Set<String> entries = new TreeSet<>();
        objects.subMap(below, below + Character.MAX_VALUE)
                .forEach(
                        (key, object) -> {
                            int slash = oneLevel ? key.indexOf('/', below.length()) : -1;
                            entries.add(
                                    slash >= 0
                                            ? "<CommonPrefixes><Prefix>%s</Prefix></CommonPrefixes>"
                                                    .formatted(key.substring(0, slash + 1))
                                            : "<Contents><Key>%s</Key><Size>%d</Size><LastModified>%s</LastModified></Contents>"
                                                    .formatted(
                                                            key, object.bytes.length, object.time));
                        });
        return new Answer(
                200, "<ListBucketResult>" + String.join("", entries) + "</ListBucketResult>");
    }

    private Answer multipart(String method, String key, Map<String, String> query, Stored sent) {
        if (query.containsKey("uploads")) {
            String id = UUID.randomUUID().toString();
            uploads.put(id, new TreeMap<>(Map.of(0, sent)));
            return new Answer(200, "<Result><UploadId>" + id + "</UploadId></Result>");
        }
        NavigableMap<Integer, Stored> parts = uploads.get(query.get("uploadId"));
        if (parts == null) {
            return Answer.error(404, "NoSuchUpload");
        } else if (method.equals("PUT")) {
            parts.put(Integer.valueOf(query.get("partNumber")), sent);
            return new Answer(200, new byte[0], Map.of("ETag", "part"));
        }
        uploads.remove(query.get("uploadId"));
        if (method.equals("DELETE")) {
            return new Answer(204, "");
        }
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        parts.values().forEach(part -> whole.writeBytes(part.bytes));
        objects.put(key, new Stored(whole.toByteArray(), parts.get(0).writer, sent.time));
        return new Answer(200, "<Result/>");
    }

    private static Map<String, String> parameters(String query) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : query.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            parameters.put(sides[0], URLDecoder.decode(sides[sides.length - 1], UTF_8));
        }
        return parameters;
    }
}
