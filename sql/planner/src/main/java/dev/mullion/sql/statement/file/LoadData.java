package dev.mullion.sql.statement.file;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.TableFunctions;
import dev.mullion.connector.file.DelimitedText;
import dev.mullion.connector.file.FileLoad;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.ColumnValueContext;
import dev.mullion.sql.grammar.MullionParser.LoadDataContext;
import dev.mullion.sql.grammar.MullionParser.LoadFieldContext;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SplicedQuery;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Client;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Loads;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.definition.TableWriter;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.load.Load;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.jspecify.annotations.Nullable;

/**
 * LOAD DATA LOCAL INFILE. The client's file is saved as CSV and given to the file loader; if the
 * statement computes columns or drops fields, a query stands in between.
 */
public final class LoadData implements Command {
    private final LoadDataContext statement;
    private final PlanningContext context;
    private final Target target;
    private final TableDefinition table;
    private final LoadClauses clauses;
    private final DelimitedText.Syntax syntax;

    /** The name of each field of the file: a column's, or a variable's with its at sign. */
    private final List<String> fields = new ArrayList<>();

    private final Map<String, ColumnValueContext> computed = new LinkedHashMap<>();

    public LoadData(LoadDataContext statement, PlanningContext context) {
        this.statement = statement;
        this.context = context;
        refuse(
                statement.LOCAL() == null,
                "Only LOAD DATA LOCAL is supported. For a file of the server, write INSERT INTO ... SELECT * FROM local(\"file_path\" = ...).");
        refuse(
                statement.duplicates != null && statement.REPLACE() == null,
                "IGNORE is not supported. To skip rows that do not fit, add PROPERTIES (\"max_filter_ratio\" = \"0.1\").");
        target = Target.of(statement.qualifiedName(), context.catalogs());
        table = target.table().snapshot().definition();
        refuse(
                statement.REPLACE() != null && table.model() != TableModel.UNIQUE,
                "REPLACE needs a UNIQUE KEY table. Leave it out.");
        clauses = new LoadClauses(statement, context.config());
        syntax = clauses.syntax();
        for (ColumnValueContext value : statement.columnValue()) {
            String column =
                    column(Names.of(value.identifier()))
                            .orElseThrow(() -> unknown(value.identifier()));
            refuse(computed.put(column, value) != null, "Column '" + column + "' is set twice.");
        }
        statement.loadField().forEach(this::addField);
        if (fields.isEmpty()) {
            fields.addAll(table.columnNames());
        }
        refuse(targets().isEmpty(), "No field goes to a column. List a column, or add SET.");
    }

    private void addField(LoadFieldContext field) {
        String name = Names.of(field);
        if (field.USER_VARIABLE() != null) {
            // A name such as @skip may stand for many fields. As in MySQL, the last one counts.
            String variable = variable(field.getStart());
            fields.replaceAll(
                    earlier -> earlier.equals(variable) ? variable + "#" + fields.size() : earlier);
            fields.add(variable);
            return;
        }
        // Doris names the fields that only SET reads without an at sign.
        String known =
                column(name)
                        .or(() -> Optional.of(name).filter(this::isReadBySet))
                        .orElseThrow(() -> unknown(field));
        refuse(fields.contains(known), "Column '" + known + "' is listed twice.");
        fields.add(known);
    }

    private boolean isReadBySet(String name) {
        return computed.values().stream()
                .flatMap(value -> SplicedQuery.tokens(value.expression()))
                .anyMatch(token -> Names.text(token).equalsIgnoreCase(name));
    }

    private List<String> targets() {
        List<String> columns = new ArrayList<>(computed.keySet());
        fields.stream()
                .filter(field -> column(field).isPresent() && !computed.containsKey(field))
                .forEach(columns::add);
        return columns;
    }

    @Override
    public Answer run() {
        String name = Names.text(statement.file);
        try {
            Path csv = Files.createTempFile("mullion-load-", ".csv");
            try {
                return load(name, csv);
            } catch (RuntimeException failure) {
                throw UserError.within(failure)
                        .<RuntimeException>map(
                                error ->
                                        new UserError(
                                                String.valueOf(error.getMessage())
                                                        .replace(csv.toString(), name)))
                        .orElse(failure);
            } finally {
                Files.delete(csv);
            }
        } catch (IOException e) {
            throw new UserError("Cannot load '%s': %s".formatted(name, FileErrors.reason(e)), e);
        }
    }

    private Answer load(String name, Path csv) throws IOException {
        Optional<Client> client = Client.current();
        Map<String, String> options;
        try (InputStream in =
                client.isPresent()
                        ? client.get().upload(name)
                        : Files.newInputStream(Path.of(name))) {
            DelimitedText text = new DelimitedText(in, syntax);
            if (text.writeCsv(csv, fields.size() == 1) == 0) {
                return Answer.OK;
            }
            options = text.csvOptions();
        }
        return computed.isEmpty() && targets().equals(fields)
                ? loadFields(csv, options)
                : loadQuery(csv, options);
    }

    private Answer loadFields(Path csv, Map<String, String> options) {
        FileLoad input =
                FileLoad.prepare(
                        target.warehouse(),
                        target.name(),
                        List.of(csv.toString()),
                        options,
                        clauses.options(fields));
        try (Load load = input.load()) {
            return Loads.answer(
                    Loads.outcome(load, () -> JobPlan.run(context.planner(), input::addTo)),
                    input.warnings());
        }
    }

    private Answer loadQuery(Path csv, Map<String, String> options) {
        Map<String, String> arguments = new HashMap<>(options);
        arguments.put("file_path", csv.toString());
        arguments.put("all_text", "true");
        ResolvedCatalogTable rows = TableFunctions.resolve("local", arguments).orElseThrow();
        int width = rows.getResolvedSchema().getColumnCount();
        refuse(
                width != fields.size(),
                "The file has %d fields, but %d are named. Check the list and TERMINATED BY."
                        .formatted(width, fields.size()));
        SplicedQuery query = new SplicedQuery(statement);
        String lead = "SELECT";
        for (String column : targets()) {
            query.sql(lead);
            lead = ",";
            ColumnValueContext value = computed.get(column);
            if (value == null) {
                query.sql(Names.quote(column));
            } else {
                query.copy(value.expression(), this::fieldFor);
            }
        }
        query.sql("FROM")
                .copy(statement.qualifiedName())
                .sql("AS fields " + TableWriter.list(fields));
        var plan = context.query(query.parse(), Positions.of(statement.qualifiedName()), rows);
        try (Load load = Load.into(target.warehouse(), target.name(), clauses.options(targets()))) {
            return Loads.answer(Loads.fill(load, plan, context), List.of());
        }
    }

    private @Nullable String fieldFor(Token token) {
        return token.getType() == MullionLexer.USER_VARIABLE && fields.contains(variable(token))
                ? Names.quote(variable(token))
                : null;
    }

    private static String variable(Token token) {
        return "@" + Names.fold(Names.text(token));
    }

    private Optional<String> column(String name) {
        return table.storedColumns().stream()
                .map(ColumnDefinition::name)
                .filter(name::equalsIgnoreCase)
                .findFirst();
    }

    private UserError unknown(ParserRuleContext column) {
        String name = Names.of(column);
        return Positions.error(
                column,
                "Unknown column '%s' in '%s'.%s"
                        .formatted(
                                name,
                                target.name().name(),
                                Suggestions.didYouMean(name, table.columnNames())));
    }

    private void refuse(boolean present, String message) {
        if (present) {
            throw Positions.error(statement, message);
        }
    }
}
