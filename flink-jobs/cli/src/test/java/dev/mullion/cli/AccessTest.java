package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mullion.sql.access.Secrets;
import dev.mullion.store.Warehouse;
import dev.mullion.store.account.Accounts;
import dev.mullion.store.account.Login;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.assertj.core.api.SoftAssertions;
import org.jline.reader.History;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sessions that run as accounts. */
class AccessTest {
    private final List<Session> sessions = new ArrayList<>();
    @TempDir Path directory;
    private Session owner;
    private Path file;

    @BeforeEach
    void createTables() throws IOException {
        file = Files.writeString(directory.resolve("private.csv"), "n\n7\n");
        owner = open();
        run(
                owner,
                """
                CREATE DATABASE shop
                CREATE DATABASE hr
                CREATE TABLE shop.items (id INT, price INT) UNIQUE KEY (id) DISTRIBUTED BY HASH (id) BUCKETS 1
                CREATE TABLE shop.costs (id INT, cost INT)
                CREATE TABLE hr.pay (name VARCHAR(9), amount INT)
                INSERT INTO shop.items VALUES (1, 10), (2, 20)
                INSERT INTO hr.pay VALUES ('ann', 5), ('bob', 6)
                """);
    }

    @AfterEach
    void closeSessions() {
        sessions.forEach(Session::close);
    }

    private Session open() {
        Session session = Session.open(directory.resolve("warehouse"));
        sessions.add(session);
        return session;
    }

    private Optional<Login> logIn(String user, String password) {
        return new Accounts(Warehouse.open(directory.resolve("warehouse").toString()))
                .logIn(
                        user,
                        InetAddress.getLoopbackAddress(),
                        known -> known.matches(password.getBytes(UTF_8)));
    }

    private Session user(String name, String... grants) {
        owner.execute("CREATE USER IF NOT EXISTS " + name + " IDENTIFIED BY 'pw'");
        for (String grant : grants) {
            owner.execute("GRANT " + grant + " TO " + name);
        }
        Session session = open();
        session.runAs(logIn(name, "pw").orElseThrow());
        return session;
    }

    /** Runs each line. */
    private void run(Session session, String statements) {
        statements.replace("PATH", file.toString()).lines().forEach(session::execute);
    }

    private void denied(Session session, String reason, String statements) {
        SoftAssertions.assertSoftly(
                softly ->
                        statements
                                .replace("PATH", file.toString())
                                .lines()
                                .forEach(
                                        sql ->
                                                softly.assertThat(
                                                                String.valueOf(
                                                                        catchThrowable(
                                                                                () ->
                                                                                        session
                                                                                                .execute(
                                                                                                        sql))))
                                                        .as(sql)
                                                        .contains(
                                                                "UserError: Access denied for '",
                                                                reason)));
    }

    private static String rows(Session session, String sql) {
        return session.execute(sql).rows().stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .collect(Collectors.joining(", "));
    }

    @Test
    void aReaderReadsWhatIsGranted() {
        Session ann = user("ann", "SELECT_PRIV ON SHOP.Items");
        run(
                ann,
                """
                USE shop
                DESC items
                DESC items ALL
                SHOW FULL COLUMNS FROM items FROM shop
                SHOW CREATE TABLE items
                SHOW CREATE DATABASE shop
                SHOW INDEX FROM items
                SHOW PARTITIONS FROM items
                EXPLAIN SELECT * FROM items
                SET NAMES utf8mb4, autocommit = 1, time_zone = '+01:00', parallel_pipeline_task_num = 3, @n = 1
                SET SESSION sql_mode = 'STRICT_TRANS_TABLES', query_timeout = 60, enable_strict_cast = 1, disable_colocate_plan = 1
                SET enable_materialized_view_rewrite = 0, return_object_data_as_binary = 1
                SHOW VARIABLES
                SHOW WARNINGS
                SHOW COLLATION
                COMMIT
                SELECT * FROM numbers("number" = "1")
                """);
        assertThat(rows(ann, "WITH costs AS (SELECT * FROM items) SELECT sum(price) FROM costs"))
                .isEqualTo("30");
        assertThat(rows(ann, "SELECT current_user(), CURRENT_USER, user()"))
                .isEqualTo("ann@% ann@% ann@localhost");
    }

    @Test
    void noPartOfAStatementReadsWhatIsNotGranted() {
        Session ann = user("ann", "ALL ON shop.*");
        ann.execute("USE shop");
        denied(
                ann,
                "GRANT SELECT ON hr.",
                """
                SELECT * FROM hr.pay
                SELECT * FROM hr.missing
                TABLE internal.hr.pay
                SELECT * FROM hr.pay INDEX pay
                SELECT (SELECT max(amount) FROM hr.pay)
                SELECT * FROM items WHERE EXISTS (SELECT 1 FROM hr.pay WHERE amount = id)
                SELECT * FROM items, LATERAL (SELECT amount FROM hr.pay WHERE amount = id) p
                SELECT * FROM items JOIN hr.pay ON amount = id
                WITH p AS (SELECT * FROM hr.pay) SELECT 1 UNION SELECT amount FROM p
                EXPLAIN SELECT * FROM hr.pay
                EXPLAIN ANALYZE SELECT * FROM hr.pay
                SET @most = (SELECT max(amount) FROM hr.pay)
                SET time_zone = (SELECT max(name) FROM hr.pay)
                SHOW TABLES WHERE (SELECT max(amount) FROM hr.pay) > 5
                INSERT INTO items SELECT amount, amount FROM hr.pay
                INSERT INTO items VALUES (3, (SELECT max(amount) FROM hr.pay))
                DELETE FROM items WHERE id IN (SELECT amount FROM hr.pay)
                DELETE FROM items USING hr.pay WHERE id = amount
                UPDATE items SET price = amount FROM hr.pay WHERE id = amount
                CREATE TABLE copy AS SELECT * FROM hr.pay
                CREATE TABLE copy LIKE hr.pay
                CREATE VIEW copy AS SELECT * FROM hr.pay
                DESC hr.pay
                SHOW COLUMNS FROM shop.pay FROM hr
                SHOW INDEX FROM shop.pay FROM hr
                SHOW CREATE TABLE hr.pay
                SHOW PARTITIONS FROM hr.pay
                SHOW CREATE MATERIALIZED VIEW v ON hr.pay
                SHOW CREATE MATERIALIZED VIEW hr.v
                """);
        denied(
                ann,
                "nothing is granted on the database",
                """
                USE hr
                USE missing
                SHOW TABLES FROM hr
                SHOW TABLE STATUS FROM hr
                SHOW CREATE DATABASE hr
                SHOW ALTER TABLE ROLLUP FROM hr
                SHOW DYNAMIC PARTITION TABLES FROM hr
                """);
    }

    @Test
    void eachChangeNeedsItsPrivilege() {
        String rowChanges =
                """
                TRUNCATE TABLE shop.items
                INSERT OVERWRITE TABLE shop.items VALUES (3, 30)
                INSERT INTO shop.items VALUES (4, 40)
                REPLACE INTO shop.items VALUES (5, 50)
                EXPLAIN INSERT INTO shop.items SELECT 1, 2
                EXPLAIN DELETE FROM shop.items
                UPDATE shop.items SET price = 41 WHERE id = 4
                DELETE i FROM shop.costs c RIGHT JOIN shop.items i ON i.id = c.id WHERE i.id = 5
                """;
        String definitions =
                """
                CREATE TABLE shop.t (a INT, b INT)
                CREATE TABLE shop.u LIKE shop.t
                ALTER TABLE shop.t ADD COLUMN c INT
                CREATE MATERIALIZED VIEW m AS SELECT a, sum(b) FROM shop.t GROUP BY a
                DROP MATERIALIZED VIEW m ON shop.t
                ADMIN COMPACT TABLE shop.t
                RENAME TABLE shop.u TO shop.w
                CREATE VIEW shop.v AS SELECT 1
                CREATE TEMPORARY VIEW shop.x AS SELECT 1
                DROP VIEW shop.v
                DROP TABLE shop.t, shop.w
                DROP DATABASE shop
                CREATE DATABASE shop
                """;
        denied(
                user("reader", "SELECT ON *.*", "INSERT ON shop.costs"),
                "GRANT INSERT ON shop.items",
                rowChanges);
        assertThat(rows(owner, "SELECT * FROM shop.items ORDER BY id")).isEqualTo("1 10, 2 20");

        Session writer = user("writer", "LOAD_PRIV ON shop.*");
        writer.execute("INSERT INTO shop.items VALUES (9, 9)");
        denied(
                writer,
                "GRANT SELECT ON shop.items",
                "DELETE FROM shop.items WHERE price > 15\nUPDATE shop.items SET price = 1");
        owner.execute("GRANT SELECT ON shop.* TO writer");
        run(writer, rowChanges);
        assertThat(rows(owner, "SELECT * FROM shop.items ORDER BY id")).isEqualTo("3 30, 4 41");
        denied(writer, "GRANT ALL ON shop.", definitions);

        Session keeper = user("keeper", "ALL PRIVILEGES ON shop.*", "SELECT ON hr.*");
        denied(
                keeper,
                "GRANT ALL ON hr.",
                """
                RENAME TABLE hr.pay TO shop.pay
                ALTER TABLE shop.items RENAME hr.items
                DROP TABLE shop.items, hr.pay
                CREATE MATERIALIZED VIEW shop.m AS SELECT name FROM hr.pay
                CANCEL ALTER TABLE ROLLUP FROM hr.pay
                """);
        run(keeper, definitions);
        assertThat(rows(owner, "SHOW TABLES FROM shop")).isEmpty();
    }

    @Test
    void onlyAnAdministratorReachesBeyondTheWarehouse() {
        run(
                owner,
                "CREATE TABLE shop.outside (n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '1')");
        Session ann = user("ann", "ALL ON shop.*", "SELECT, INSERT ON *.*");
        ann.execute("USE shop");
        String works =
                """
                SELECT * FROM local("file_path" = "PATH", "format" = "csv_with_names")
                CREATE VIEW f AS SELECT * FROM LOCAL("file_path" = "PATH", "format" = "csv_with_names")
                SELECT * FROM outside
                SELECT * FROM outside /*+ OPTIONS('number-of-rows' = '2') */
                SHOW CREATE TABLE outside
                CREATE TABLE sink (n INT) WITH ('connector' = 'blackhole')
                CREATE CATALOG other WITH ('type' = 'generic_in_memory')
                SHOW TABLES FROM default_catalog.default_database
                SHOW JARS
                SET 'pipeline.name' = 'mine'
                SET exec_mem_limit = '64m'
                SET @@session.parallel_pipeline_task_num = 17
                SET
                RESET
                SHOW CATALOG RECYCLE BIN
                SHOW PROC '/colocation_group'
                SHOW FRONTEND CONFIG
                CREATE USER eve IDENTIFIED BY 'pw'
                GRANT SELECT ON shop.* TO eve
                REVOKE SELECT ON shop.* FROM eve
                ALTER USER eve IDENTIFIED BY 'new'
                SET PASSWORD FOR eve = 'newer'
                SHOW GRANTS FOR eve
                SHOW ALL GRANTS
                DROP USER eve
                USE default_catalog.default_database
                USE CATALOG internal
                SET 'mullion.dialect' = 'flink'
                """;
        denied(
                ann,
                "only an administrator can",
                works
                        + """
                        INSERT INTO items SELECT 1, 1 FROM local("file_path" = "PATH")
                        LOAD DATA LOCAL INFILE 'PATH' INTO TABLE items
                        INSERT INTO outside VALUES (1)
                        DELETE FROM outside
                        TRUNCATE outside
                        DROP TABLE outside
                        SELECT * FROM items /*+ options('a' = 'b') */
                        SELECT * FROM default_catalog.default_database.t
                        SELECT object_of('java.lang.Object')
                        SELECT `OBJECT_OF` /* of */ ('java.lang.Object')
                        SELECT * FROM TABLE(TUMBLE(DATA => TABLE hr.pay, TIMECOL => DESCRIPTOR(t), SIZE => INTERVAL '1' DAY))
                        ADD JAR 'PATH'
                        CREATE FUNCTION f AS 'some.Function' USING JAR 'PATH'
                        CREATE TEMPORARY SYSTEM FUNCTION f AS 'some.Function'
                        LOAD MODULE core
                        UNLOAD MODULE core
                        COMPILE PLAN 'PATH.json' FOR INSERT INTO items VALUES (1, 1)
                        EXECUTE PLAN 'PATH'
                        EXECUTE STATEMENT SET BEGIN INSERT INTO items VALUES (1, 1); END
                        CALL sys.anything()
                        SET time_zone = 'UTC', pipeline.jars = 'PATH'
                        SET 'mullion.max-workers' = '1000'
                        RECOVER TABLE items
                        ADMIN SET FRONTEND CONFIG ("a" = "b")
                        SET PASSWORD FOR root = 'mine'
                        ALTER USER ann IDENTIFIED BY 'a', root IDENTIFIED BY 'mine'
                        """);
        assertThatThrownBy(() -> ann.execute("SELECT 1 INTO OUTFILE '" + file + ".out'"))
                .hasMessageContaining("write files with INTO OUTFILE");
        assertThatThrownBy(() -> ann.execute("SHOW TABLES FORM shop"))
                .hasMessageContaining("Did you mean FROM?");
        assertThat(rows(ann, "SHOW TABLES")).isEqualTo("costs, items");
        run(user("boss", "ADMIN_PRIV ON *.*.*"), "USE shop\n" + works);
    }

    @Test
    void anAdministratorsViewSharesJustItsRows() {
        run(
                owner,
                """
                CREATE VIEW hr.mine AS SELECT amount FROM hr.pay WHERE concat(name, '@%') = current_user()
                CREATE VIEW hr.outer_view AS SELECT * FROM hr.mine
                """);
        Session ann = user("ann", "SELECT ON hr.outer_view");
        assertThat(rows(ann, "SELECT * FROM hr.outer_view")).isEqualTo("5");
        denied(
                ann,
                "GRANT SELECT ON hr.",
                """
                SELECT * FROM hr.mine
                SELECT * FROM hr.outer_view, hr.pay
                EXPLAIN SELECT * FROM hr.outer_view
                """);
        assertThat(rows(ann, "SELECT * FROM hr.outer_view")).isEqualTo("5");
    }

    @Test
    void anyOtherViewReadsWithItsReadersRights() {
        Session ann = user("ann", "ALL ON shop.*", "SELECT ON hr.pay");
        ann.execute("CREATE VIEW shop.total AS SELECT sum(amount) AS s FROM hr.pay");
        owner.execute("CREATE VIEW shop.wrapped AS SELECT * FROM shop.total");
        assertThat(rows(ann, "SELECT * FROM shop.total")).isEqualTo("11");
        assertThat(rows(owner, "SELECT * FROM shop.wrapped")).isEqualTo("11");
        assertThat(rows(ann, "SELECT table_name, security_type FROM information_schema.views"))
                .isEqualTo("total INVOKER, wrapped DEFINER");
        owner.execute("REVOKE SELECT ON hr.pay FROM ann");
        denied(
                ann,
                "GRANT SELECT ON hr.pay",
                "SELECT * FROM shop.total\nSELECT * FROM shop.wrapped");
    }

    @Test
    void listsHoldOnlyWhatMayBeRead() {
        run(
                owner,
                "ALTER TABLE shop.costs ADD COLUMN z INT\nCREATE USER bob IDENTIFIED BY 'pw'\nGRANT SELECT ON hr.* TO bob");
        Session ann = user("ann", "SELECT ON shop.items", "SELECT ON shop.cost", "SELECT ON hrs.*");
        assertThat(rows(ann, "SHOW DATABASES")).isEqualTo("information_schema, shop");
        assertThat(rows(ann, "SHOW TABLES FROM shop")).isEqualTo("items");
        assertThat(rows(ann, "SHOW TABLE STATUS FROM shop"))
                .startsWith("items OLAP")
                .doesNotContain("costs");
        assertThat(rows(ann, "SHOW ALTER TABLE COLUMN FROM shop")).isEmpty();
        assertThat(rows(ann, "SELECT schema_name FROM information_schema.schemata ORDER BY 1"))
                .isEqualTo("information_schema, shop");
        assertThat(
                        rows(
                                ann,
                                "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema <> 'information_schema'"))
                .isEqualTo("items id, items price");
        assertThat(
                        rows(
                                ann,
                                "SELECT grantee, table_schema FROM information_schema.schema_privileges"))
                .isEqualTo("'ann'@'%' hrs");
        for (String nearMiss :
                List.of("SELECT * FROM shop.cost", "DESC shop.cost", "USE hrs", "TABLE hrs.t")) {
            assertThatThrownBy(() -> ann.execute(nearMiss))
                    .hasMessageContaining("Unknown")
                    .hasMessageNotContaining("Did you mean");
        }
    }

    @Test
    void aChangeOfRightsHoldsFromTheNextStatement() {
        Session ann = user("ann");
        denied(ann, "GRANT SELECT ON shop.items", "DESC shop.items");
        owner.execute("GRANT SELECT ON shop.* TO ann");
        ann.execute("DESC shop.items");
        owner.execute("REVOKE ALL PRIVILEGES, GRANT OPTION FROM ann");
        denied(ann, "GRANT SELECT ON shop.items", "DESC shop.items");
        owner.execute("DROP USER ann");
        user("ann", "SELECT ON *.*").execute("DESC shop.items");
        denied(ann, "the account was dropped", "SELECT 1");

        Session boss = user("boss", "ALL ON *.*");
        run(
                boss,
                "CREATE TEMPORARY VIEW shop.kept AS SELECT * FROM hr.pay\nSET 'mullion.dialect' = 'flink'");
        owner.execute("REVOKE INSERT ON *.* FROM boss");
        denied(boss, "no longer an administrator", "SELECT * FROM shop.kept\nSELECT 1");
    }

    @Test
    void aUserChangesTheirOwnPassword() {
        Session ann = user("ann");
        assertThatThrownBy(() -> ann.execute("SET PASSWORD = 'one' REPLACE 'wrong'"))
                .hasMessageContaining("not the current one");
        ann.execute("SET PASSWORD = PASSWORD('one') REPLACE 'pw'");
        assertThat(logIn("ann", "pw")).isEmpty();
        assertThat(logIn("ann", "one")).isPresent();
        ann.execute("ALTER USER USER() IDENTIFIED WITH mysql_native_password BY 'it''s two'");
        assertThat(logIn("ann", "it's two")).isPresent();
        assertThat(rows(ann, "SHOW GRANTS")).isEqualTo("GRANT USAGE ON *.* TO `ann`@`%`");
        owner.execute("SET PASSWORD = 'for root'");
        assertThat(logIn("root", "for root").orElseThrow().isAdministrator()).isTrue();
    }

    @Test
    void theShellForgetsPasswords() {
        History history = new Shell.HistoryWithoutPasswords();
        history.add("SELECT 1;\ncreate user ann identified by 'hunter2';");
        history.add("SELECT user();");
        assertThat(history).extracting(History.Entry::line).containsExactly("SELECT user();");
    }

    @Test
    void noErrorQuotesAPassword() {
        """
        CREATE USER ann IDENTIFIED BY hunter2
        CREATE USER ann IDENTIFIED 'hunter2'
        CREATE USER ann IDENTIFED BY 'hunter2'
        CREATE USER ann IDENTIFIED BY 'a'hunter2'b'
        CREATE USER ann IDENTIFIED BY 'hunter2
        CREATE USER ann IDENTIFIED WITH 'hunter2' BY 'hunter2'
        CREATE USER ann IDENTIFIED BY 'hunter2' REQUIRE SSL
        CRATE USER ann IDENTIFIED /* 😀 */ BY 'hunter2'
        ALTER USER nobody IDENTIFIED BY 'hunter2'
        GRANT SELECT ON *.* TO ann IDENTIFIED BY 'hunter2'
        SET PASSWORD 'hunter2'
        SET PASSWORD = hunter2
        SET PASSWORD = md5('hunter2')
        SET PASSWORD = hunter2(1)
        SET PASSWORD FOR nobody = 'hunter2'
        SELECT 1; SET PASSWORD = 'hunter2'
        """
                .lines()
                .forEach(
                        sql -> {
                            assertThat(
                                            ExceptionUtils.getStackTrace(
                                                    catchThrowable(() -> owner.execute(sql))))
                                    .as(sql)
                                    .contains("UserError")
                                    .doesNotContain("hunter2");
                            assertThat(Secrets.hide(sql))
                                    .endsWith(" <secret>")
                                    .doesNotContain("hunter2");
                        });
        assertThat(Secrets.hide("/*!80000 SET PASSWORD = 'hunter2' */"))
                .isEqualTo("/*!80000 SET PASSWORD <secret>");
        for (String sql :
                List.of(
                        "SET s3.secret-key = 'hunter2'",
                        "set `s3.secret-key`='hunter2'",
                        "SELECT 1; /* next */ SET a = 1, s3.secret-key := 'hunter2'",
                        "SET 's3.secret-key' := 'hunter2'")) {
            assertThat(Secrets.occurIn(sql)).as(sql).isTrue();
            assertThat(Secrets.hide(sql)).endsWith(" <secret>").doesNotContain("hunter2");
        }
        String harmless = "UPDATE users SET password = 'identified by' WHERE user = 1";
        assertThat(Secrets.hide(harmless)).isEqualTo(harmless);
    }
}
