package dev.mullion.sql.statement.report;

import dev.mullion.sql.grammar.MullionParser.ShowFilterContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.definition.TableWriter;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.udf.rows.ObjectTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** DESC and SHOW COLUMNS. */
public final class Describe {
    private final PlanningContext context;
    private final Target target;

    /** A column as all three statements show it. */
    private record Field(ColumnText column, boolean key, String extra) {}

    private record ColumnText(
            String name,
            String type,
            boolean nullable,
            @Nullable String initial,
            @Nullable String collation,
            String comment) {
        static ColumnText of(ColumnDefinition column, TableDefinition table) {

            return new ColumnText(
                    column.name(),
                    column.declaredType(),
                    column.nullable(),
                    TableWriter.defaultText(column),
                    table.collationOf(column),
                    column.comment());
        }
    }

    public Describe(PlanningContext context, Target target) {
        this.context = context;
        this.target = target;
    }

    /** DESC, in Doris's spelling. */
    public Command table() {
        return fill(brief(), "Yes", "No").show();
    }

    /** SHOW COLUMNS, in MySQL's. */
    public Command columns(boolean full, @Nullable ShowFilterContext filter) {
        Listing listing =
                full
                        ? new Listing(
                                context,
                                "Field",
                                "Type",
                                "Null",
                                "Key",
                                "Default",
                                "Extra",
                                "Collation",
                                "Comment")
                        : brief();
        return fill(listing, "YES", "NO").show(filter);
    }

    /** DESC ... ALL. */
    public Command indexes() {
        Listing listing =
                new Listing(
                        context,
                        "IndexName",
                        "IndexKeysType",
                        "Field",
                        "Type",
                        "InternalType",
                        "Null",
                        "Key",
                        "Default",
                        "Extra",
                        "Visible",
                        "DefineExpr",
                        "WhereClause");
        TableMetadata table = target.table().snapshot().metadata();
        for (TableMetadata.Index stored : table.indexes()) {
            IndexDefinition index = stored.definition();
            boolean base = index.kind() == IndexDefinition.Kind.BASE;
            if (!base) {
                listing.addBlank();
            }
            List<Field> fields = fields(table.definition(), index);
            for (int i = 0; i < fields.size(); i++) {
                Field field = fields.get(i);
                listing.add(
                        i > 0 ? "" : base ? target.name().name() : index.name(),
                        i > 0 ? "" : keysType(table.definition(), index),
                        field.column().name(),
                        field.column().type(),
                        field.column().type(),
                        field.column().nullable() ? "Yes" : "No",
                        field.key(),
                        field.column().initial(),
                        field.extra(),
                        true,
                        index.kind() == IndexDefinition.Kind.VIEW
                                ? source(index.columns().get(i))
                                : "",
                        i > 0 ? "" : Objects.requireNonNullElse(index.where(), ""));
            }
        }
        return listing.show();
    }

    private Listing brief() {
        return new Listing(context, "Field", "Type", "Null", "Key", "Default", "Extra");
    }

    private Listing fill(Listing listing, String yes, String no) {
        List<Field> fields =
                target.stored()
                        .map(table -> table.snapshot().metadata())
                        .map(table -> fields(table.definition(), table.base().definition()))
                        .orElseGet(
                                () ->
                                        target.resolved().getResolvedSchema().getColumns().stream()
                                                .map(Describe::field)
                                                .toList());
        for (Field field : fields) {
            ColumnText column = field.column();
            listing.add(
                    column.name(),
                    column.type(),
                    column.nullable() ? yes : no,
                    field.key(),
                    column.initial(),
                    field.extra(),
                    column.collation(),
                    column.comment());
        }
        return listing;
    }

    private static List<Field> fields(TableDefinition table, IndexDefinition index) {
        List<ColumnDefinition> read = index.readColumns(table);
        List<Field> fields = new ArrayList<>();
        for (IndexColumn column : index.visibleColumns()) {
            boolean key = fields.size() < index.keyLength();
            ColumnDefinition shown =
                    index.kind() == IndexDefinition.Kind.VIEW
                            ? read.get(fields.size())
                            : table.storedColumn(column.name());
            fields.add(
                    new Field(
                            ColumnText.of(shown, table),
                            key,
                            key ? "" : aggregation(table, column)));
        }
        return fields;
    }

    private static String aggregation(TableDefinition table, IndexColumn column) {
        AggregateWord word = column.aggregation();
        boolean mergesOnWrite =
                table.model() == TableModel.UNIQUE
                        && !"false"
                                .equalsIgnoreCase(
                                        table.properties().get("enable_unique_key_merge_on_write"));
        if (word == null || mergesOnWrite) {
            return "NONE";
        }
        return switch (word) {
            case COUNT -> "SUM";
            case BITMAP_OF -> "BITMAP_UNION";
            case HLL_OF -> "HLL_UNION";
            default -> word.name();
        };
    }

    /** What a view's column merges, row by row. */
    private static String source(IndexColumn column) {
        String source =
                column.column() != null ? Names.quote(column.column()) : column.expression();
        if (source == null) {
            return "1";
        } else if (column.aggregation() == AggregateWord.COUNT) {
            return "if(" + source + " IS NULL, 0, 1)";
        } else if (column.aggregation() == AggregateWord.BITMAP_OF) {
            return "to_bitmap(" + source + ")";
        }
        return column.aggregation() == AggregateWord.HLL_OF ? "hll_hash(" + source + ")" : source;
    }

    private static String keysType(TableDefinition table, IndexDefinition index) {
        if (table.model() == TableModel.UNIQUE) {
            return "UNIQUE_KEYS";
        }
        return index.groups() ? "AGG_KEYS" : "DUP_KEYS";
    }

    private static Field field(Column column) {
        LogicalType type = column.getDataType().getLogicalType();
        String name =
                Names.fold(ObjectTypes.name(type))
                        .replace(", ", ",")
                        .replaceFirst("^timestamp\\(", "datetime(")
                        .replace("(0)", "");
        return new Field(
                new ColumnText(
                        column.getName(),
                        name,
                        type.isNullable(),
                        null,
                        null,
                        column.getComment().orElse("")),
                false,
                column.explainExtras().orElse(""));
    }
}
