package dev.mullion.sql.statement.definition;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.ColumnDefinitionContext;
import dev.mullion.sql.grammar.MullionParser.CommentContext;
import dev.mullion.sql.grammar.MullionParser.ConstraintContext;
import dev.mullion.sql.grammar.MullionParser.CreateTableContext;
import dev.mullion.sql.grammar.MullionParser.DistributionContext;
import dev.mullion.sql.grammar.MullionParser.EngineContext;
import dev.mullion.sql.grammar.MullionParser.HashPartitioningContext;
import dev.mullion.sql.grammar.MullionParser.IndexContext;
import dev.mullion.sql.grammar.MullionParser.IndexPartContext;
import dev.mullion.sql.grammar.MullionParser.KeyContext;
import dev.mullion.sql.grammar.MullionParser.PartitioningContext;
import dev.mullion.sql.grammar.MullionParser.PropertyContext;
import dev.mullion.sql.grammar.MullionParser.PropertyListContext;
import dev.mullion.sql.grammar.MullionParser.RollupContext;
import dev.mullion.sql.grammar.MullionParser.RollupsContext;
import dev.mullion.sql.grammar.MullionParser.StorageOptionContext;
import dev.mullion.sql.grammar.MullionParser.TableCharsetContext;
import dev.mullion.sql.grammar.MullionParser.TableClauseContext;
import dev.mullion.sql.grammar.MullionParser.TableCollationContext;
import dev.mullion.sql.grammar.MullionParser.TableCommentContext;
import dev.mullion.sql.grammar.MullionParser.TableDistributionContext;
import dev.mullion.sql.grammar.MullionParser.TableElementContext;
import dev.mullion.sql.grammar.MullionParser.TablePropertiesContext;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.table.TableMetadata;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.Token;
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

    /** The new table, with its partitions and rollups. */
    public TableMetadata metadata(Warehouse warehouse) {
        PartitioningContext partitioning = statement.getRuleContext(PartitioningContext.class, 0);
        TableMetadata table =
                partitioning == null
                        ? TableMetadata.initial(definition)
                        : PartitionReader.initial(
                                warehouse, definition, partitioning.partitionDefinition());
        for (IndexDefinition rollup : rollups()) {
            table = table.withIndex(rollup, warehouse.clock().millis());
        }
        return table;
    }

    public List<IndexDefinition> rollups() {
        RollupsContext clause = statement.getRuleContext(RollupsContext.class, 0);
        return clause == null
                ? List.of()
                : clause.rollup().stream().map(written -> rollup(written, definition)).toList();
    }

    public List<String> warnings() {
        return warnings.stream().distinct().toList();
    }

    public static String text(@Nullable CommentContext comment) {
        return comment == null ? "" : Names.text(comment.getStop());
    }

    public static Map<String, String> properties(PropertyListContext written) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (PropertyContext property : written.property()) {
            String value = (property.getChildCount() > 3 ? "-" : "") + Names.text(property.setting);
            if (properties.put(Names.of(property.name), value) != null) {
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
                columns.add(ColumnReader.read(column.declaredColumn(), constraints, warnings));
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
            table.key(model(key.model), Names.list(key.identifierList(0)));
            if (key.CLUSTER() != null) {
                warnings.add(
                        "CLUSTER BY is not kept: rows are sorted by the key. A rollup gives another order.");
            }
        } else if (clause instanceof TableDistributionContext distribution) {
            table.distribution(distribution(distribution.distribution()));
        } else if (clause instanceof PartitioningContext partitioning) {
            table.partitioning(PartitionReader.partitioning(partitioning));
        } else if (clause instanceof TableCommentContext comment) {
            table.comment(text(comment.comment()));
        } else if (clause instanceof TablePropertiesContext properties) {
            table.properties(properties(properties.properties().propertyList()));
        } else if (clause instanceof TableCollationContext collation) {
            table.collation(Collations.name(collation.collateOption().alias()));
        } else {
            checkInert(clause);
        }
    }

    /** After the column list, PRIMARY KEY is not MySQL's constraint but a table that upserts. */
    private static TableModel model(Token word) {
        return switch (word.getType()) {
            case MullionLexer.DUPLICATE -> TableModel.DUPLICATE;
            case MullionLexer.AGGREGATE -> TableModel.AGGREGATE;
            default -> TableModel.UNIQUE;
        };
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
        } else if (clause instanceof HashPartitioningContext) {
            throw Positions.error(
                    clause,
                    "Partitions are by RANGE or LIST. To spread rows by a hash, use DISTRIBUTED BY HASH (...).");
        }
    }

    public static Distribution distribution(DistributionContext clause) {
        List<String> columns =
                clause.HASH() == null ? List.of() : Names.list(clause.identifierList());
        if (clause.AUTO() != null) {
            return Distribution.auto(columns);
        }
        return At.node(
                clause,
                () ->
                        Distribution.hash(
                                columns,
                                clause.BUCKETS() == null
                                        ? Distribution.DEFAULT_BUCKETS
                                        : DeclaredTypes.number(clause.getStop())));
    }

    public static IndexDefinition rollup(RollupContext written, TableDefinition table) {
        return At.node(
                written,
                () ->
                        IndexDefinition.rollup(
                                table,
                                Names.of(written.name),
                                Names.list(written.columns),
                                written.key == null ? List.of() : Names.list(written.key)));
    }

    private boolean declaresKey() {
        return definition.model().merges() || statement.getRuleContext(KeyContext.class, 0) != null;
    }

    private void checkIndexOrConstraint(TableElementContext element) {
        if (element instanceof ConstraintContext constraint) {
            constraints.admit(constraint.kind, warnings);
        }
        if (element instanceof ColumnDefinitionContext column
                && !(declaresKey() && definition.inKey(Names.of(column)))) {
            ColumnReader.keyWord(column.declaredColumn())
                    .ifPresent(word -> constraints.admit(word, warnings));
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
