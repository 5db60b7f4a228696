package dev.mullion.sql.statement.definition;

import dev.mullion.sql.grammar.MullionParser.ColumnDefinitionContext;
import dev.mullion.sql.grammar.MullionParser.CommentContext;
import dev.mullion.sql.grammar.MullionParser.ConstraintContext;
import dev.mullion.sql.grammar.MullionParser.CreateTableContext;
import dev.mullion.sql.grammar.MullionParser.DistributionContext;
import dev.mullion.sql.grammar.MullionParser.EngineContext;
import dev.mullion.sql.grammar.MullionParser.IndexContext;
import dev.mullion.sql.grammar.MullionParser.IndexPartContext;
import dev.mullion.sql.grammar.MullionParser.KeyContext;
import dev.mullion.sql.grammar.MullionParser.LayoutContext;
import dev.mullion.sql.grammar.MullionParser.PropertiesContext;
import dev.mullion.sql.grammar.MullionParser.PropertyContext;
import dev.mullion.sql.grammar.MullionParser.StorageOptionContext;
import dev.mullion.sql.grammar.MullionParser.TableCharsetContext;
import dev.mullion.sql.grammar.MullionParser.TableClauseContext;
import dev.mullion.sql.grammar.MullionParser.TableCollationContext;
import dev.mullion.sql.grammar.MullionParser.TableCommentContext;
import dev.mullion.sql.grammar.MullionParser.TableElementContext;
import dev.mullion.sql.grammar.MullionParser.TablePropertiesContext;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.TableDefinition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads CREATE TABLE into a definition. What cannot be honoured is refused or warned about. */
public final class TableReader {
    private static final Set<String> ENGINES =
            Set.of("olap", "innodb", "myisam", "memory", "aria", "archive", "rocksdb");

    /** MySQL's options for its own files and statistics, which change no result. */
    private static final Set<String> STORAGE_OPTIONS =
            Set.of(
                    "auto_increment",
                    "avg_row_length",
                    "checksum",
                    "compression",
                    "delay_key_write",
                    "key_block_size",
                    "max_rows",
                    "min_rows",
                    "pack_keys",
                    "row_format",
                    "stats_auto_recalc",
                    "stats_persistent",
                    "stats_sample_pages");

    private final CreateTableContext statement;
    private final Constraints constraints;
    private final List<String> warnings = new ArrayList<>();
    private final TableDefinition definition;

    /**
     * @param selected the columns of the query in CREATE TABLE AS, or none
     */
    public TableReader(
            CreateTableContext statement,
            List<ColumnDefinition> selected,
            Constraints constraints) {
        this.statement = statement;
        this.constraints = constraints;
        TableDefinition.Builder table = TableDefinition.builder(columns(selected));
        Set<Class<?>> seen = new HashSet<>();
        for (TableClauseContext clause : statement.tableClause()) {
            if (!seen.add(clause.getClass()) && !(clause instanceof StorageOptionContext)) {
                throw Positions.error(clause, "This clause is given twice. Keep one.");
            }
            apply(clause, table);
        }
        definition = table.build();
        statement.tableElement().forEach(this::checkIndexOrConstraint);
    }

    public TableDefinition definition() {
        return definition;
    }

    public List<String> warnings() {
        return warnings.stream().distinct().toList();
    }

    public static String text(@Nullable CommentContext comment) {
        return comment == null ? "" : Names.text(comment.getStop());
    }

    public static Map<String, String> properties(PropertiesContext written) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (PropertyContext property : written.property()) {
            if (properties.put(Names.of(property.name), Names.text(property.setting)) != null) {
                throw Positions.error(
                        property,
                        "The property '%s' is given twice.".formatted(Names.of(property.name)));
            }
        }
        return properties;
    }

    /** As in MySQL: the declared columns that the query lacks, then the query's. */
    private List<ColumnDefinition> columns(List<ColumnDefinition> selected) {
        List<ColumnDefinition> columns = new ArrayList<>();
        for (TableElementContext element : statement.tableElement()) {
            if (element instanceof ColumnDefinitionContext column) {
                columns.add(ColumnReader.read(column, constraints, warnings));
            }
        }
        List<ColumnDefinition> fromQuery = new ArrayList<>();
        for (ColumnDefinition column : selected) {
            Optional<ColumnDefinition> declared =
                    columns.stream()
                            .filter(own -> own.name().equalsIgnoreCase(column.name()))
                            .findFirst();
            declared.ifPresent(columns::remove);
            fromQuery.add(declared.orElse(column));
        }
        columns.addAll(fromQuery);
        return columns;
    }

    private void apply(TableClauseContext clause, TableDefinition.Builder table) {
        if (clause instanceof KeyContext key) {
            if (key.DUPLICATE() == null) {
                throw Constraints.refuseModel(key.model);
            }
            if (key.CLUSTER() != null) {
                throw Positions.error(
                        key.CLUSTER().getSymbol(),
                        "CLUSTER BY is not supported. Rows are sorted by the key.");
            }
            table.duplicateKey(Names.list(key.identifierList(0)));
        } else if (clause instanceof DistributionContext distribution) {
            table.distribution(At.node(clause, () -> distribution(distribution)));
        } else if (clause instanceof TableCommentContext comment) {
            table.comment(text(comment.comment()));
        } else if (clause instanceof TablePropertiesContext properties) {
            table.properties(properties(properties.properties()));
        } else if (clause instanceof TableCollationContext collation) {
            table.collation(Collations.name(collation.collateOption(), warnings::add));
        } else {
            checkInert(clause);
        }
    }

    private static void checkInert(TableClauseContext clause) {
        if (clause instanceof TableCharsetContext charset) {
            Collations.check(charset.charsetOption());
        } else if (clause instanceof EngineContext engine) {
            if (!ENGINES.contains(Names.fold(Names.of(engine.alias())))) {
                throw Positions.error(
                        clause,
                        "The engine '%s' is not supported. Leave it out, or reach other systems with CREATE TABLE ... WITH ('connector' = ...)."
                                .formatted(Names.of(engine.alias())));
            }
        } else if (clause instanceof StorageOptionContext option) {
            String name = option.name.getText();
            if (!STORAGE_OPTIONS.contains(Names.fold(name))) {
                throw Positions.error(
                        clause,
                        "Unknown table option '%s'.%s"
                                .formatted(name, Suggestions.didYouMean(name, STORAGE_OPTIONS)));
            }
        } else {
            String what = ((LayoutContext) clause).ROLLUP() == null ? "PARTITION BY" : "ROLLUP";
            throw Positions.error(
                    clause,
                    what
                            + " is not supported in CREATE TABLE. Remove it: queries give the same answers without it.");
        }
    }

    private static Distribution distribution(DistributionContext clause) {
        List<String> columns =
                clause.HASH() == null ? List.of() : Names.list(clause.identifierList());
        if (clause.AUTO() != null) {
            return Distribution.auto(columns);
        }
        return Distribution.hash(
                columns,
                clause.BUCKETS() == null
                        ? Distribution.DEFAULT_BUCKETS
                        : DeclaredTypes.number(clause.getStop()));
    }

    private void checkIndexOrConstraint(TableElementContext element) {
        if (element instanceof ConstraintContext constraint) {
            constraints.admit(constraint.kind, warnings);
        }
        if (element instanceof IndexContext index) {
            List<String> columns = new ArrayList<>();
            for (IndexPartContext part : index.indexPart()) {
                int position =
                        At.node(part, () -> definition.position(Names.of(part.identifier())));
                columns.add(definition.columnNames().get(position));
            }
            warnings.add(
                    "The index on ("
                            + String.join(", ", columns)
                            + ") is not built. Queries give the same answers without it.");
        }
    }
}
