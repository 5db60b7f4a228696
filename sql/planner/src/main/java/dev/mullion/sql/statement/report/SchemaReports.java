package dev.mullion.sql.statement.report;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.MullionCatalog;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.ShowInDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.ShowIndexContext;
import dev.mullion.sql.grammar.MullionParser.ShowOfServerContext;
import dev.mullion.sql.grammar.MullionParserBaseVisitor;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Databases;
import dev.mullion.sql.statement.Target;
import dev.mullion.store.definition.TableName;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogManager;

/** MySQL's SHOW statements that list a table of information_schema under other headings. */
public final class SchemaReports extends MullionParserBaseVisitor<Command> {
    private final PlanningContext context;
    private final CatalogManager catalogs;

    public SchemaReports(PlanningContext context) {
        this.context = context;
        this.catalogs = context.catalogs();
    }

    @Override
    public Command visitShowIndex(ShowIndexContext statement) {
        Target target = Target.of(statement.qualifiedName(), statement.word(), catalogs);
        if (!target.exists()) {
            throw target.unknown();
        }
        TableName wanted = target.name();
        return list(
                        target.catalog(),
                        "STATISTICS",
                        "Table=TABLE_NAME,Non_unique,Key_name=INDEX_NAME,Seq_in_index,Column_name,Collation,Cardinality,Sub_part,Packed,"
                                + "Null=NULLABLE,Index_type,Comment,Index_comment,Visible=IS_VISIBLE,Expression",
                        name ->
                                name.database().equalsIgnoreCase(wanted.database())
                                        && name.name().equalsIgnoreCase(wanted.name()))
                .show(statement.showFilter());
    }

    @Override
    public Command visitShowInDatabase(ShowInDatabaseContext statement) {
        String database =
                statement.word() == null
                        ? catalogs.getCurrentDatabase()
                        : Databases.require(
                                catalogs, catalogs.getCurrentCatalog(), Names.of(statement.word()));
        Predicate<String> named = Listing.names(statement.showFilter());
        Listing listing =
                switch (statement.kind.getType()) {
                    case MullionLexer.STATUS ->
                            list(
                                    Databases.catalog(catalogs, catalogs.getCurrentCatalog()),
                                    "TABLES",
                                    "Name=TABLE_NAME,Engine,Version,Row_format,Rows=TABLE_ROWS,Avg_row_length,Data_length,Max_data_length,"
                                            + "Index_length,Data_free,Auto_increment,Create_time,Update_time,Check_time,"
                                            + "Collation=TABLE_COLLATION,Checksum,Create_options,Comment=TABLE_COMMENT",
                                    name ->
                                            name.database().equalsIgnoreCase(database)
                                                    && named.test(name.name()));
                    case MullionLexer.TRIGGERS ->
                            none("Trigger,Event,Table,Statement,Timing,Created,sql_mode,Definer");
                    default ->
                            none(
                                    "Db,Name,Definer,Time zone,Type,Execute at,Interval value,Interval field,Starts,Ends,Status,Originator");
                };
        return listing.show(statement.showFilter());
    }

    @Override
    public Command visitShowOfServer(ShowOfServerContext statement) {
        Listing listing =
                switch (statement.kind.getType()) {
                    case MullionLexer.CHARACTER, MullionLexer.CHARSET ->
                            list(
                                    "CHARACTER_SETS",
                                    "Charset=CHARACTER_SET_NAME,Description,Default collation=DEFAULT_COLLATE_NAME,Maxlen");
                    case MullionLexer.COLLATION ->
                            list(
                                    "COLLATIONS",
                                    "Collation=COLLATION_NAME,Charset=CHARACTER_SET_NAME,Id,Default=IS_DEFAULT,Compiled=IS_COMPILED,Sortlen,Pad_attribute");
                    case MullionLexer.ENGINES ->
                            list("ENGINES", "Engine,Support,Comment,Transactions,XA,Savepoints");
                    case MullionLexer.PLUGINS ->
                            new Listing(context, "Name", "Status", "Type", "Library", "License");
                    case MullionLexer.PRIVILEGES ->
                            new Listing(context, "Privilege", "Context", "Comment")
                                    .add("Select", "Tables", "To read rows")
                                    .add("Insert", "Tables", "To add, change and remove rows")
                                    .add("Update", "Tables", "The same as Insert")
                                    .add("Delete", "Tables", "The same as Insert")
                                    .add("Usage", "Server Admin", "To connect");
                    default -> none("Db,Name,Type,Definer,Modified,Created,Security_type,Comment");
                };
        return listing.show(statement.showFilter());
    }

    private Listing none(String headings) {
        return new Listing(
                context,
                (headings + ",character_set_client,collation_connection,Database Collation")
                        .split(","));
    }

    private Listing list(String table, String columns) {
        return list(
                Databases.catalog(catalogs, catalogs.getCurrentCatalog()),
                table,
                columns,
                name -> true);
    }

    /**
     * @param columns each heading, and after {@code =} the table's column if that has another name
     */
    private Listing list(
            Catalog catalog, String table, String columns, Predicate<TableName> wanted) {
        if (!(catalog instanceof MullionCatalog ours)) {
            throw new UserError(
                    "This statement needs a catalog of type 'mullion'. Run USE CATALOG.");
        }
        Listing listing = new Listing(context, columns.replaceAll("=\\w+", "").split(","));
        List<String> sources =
                List.of(columns.replaceAll("[\\w ]+=", "").toUpperCase(Locale.ROOT).split(","));
        ours.informationSchema().rows(table, sources, wanted).forEach(listing::add);
        return listing;
    }
}
