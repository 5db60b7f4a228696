package dev.mullion.sql.planner;

import dev.mullion.columnar.UserError;
import dev.mullion.store.s3.S3Access;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.internal.ShowCreateUtil;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.api.internal.TableResultUtils;
import org.apache.flink.table.catalog.CatalogDescriptor;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.operations.DescribeCatalogOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.ShowCreateCatalogOperation;
import org.apache.flink.table.operations.ddl.AlterCatalogOptionsOperation;
import org.apache.flink.table.operations.ddl.CreateCatalogOperation;
import org.apache.flink.table.types.DataType;

/** Flink prints all of a catalog's options in its reports and errors. This hides S3 keys. */
final class CatalogKeys {
    private static final Set<String> SECRET =
            Arrays.stream(S3Access.Option.values())
                    .filter(S3Access.Option::isSecret)
                    .map(S3Access.Option::key)
                    .collect(Collectors.toSet());

    private CatalogKeys() {}

    /**
     * Gives an operation that shows no key. A change is checked and not wrapped, because the
     * gateway knows the statements of an init file by their exact class.
     */
    static Operation hide(Operation operation, CatalogManager catalogs) {
        if (operation instanceof CreateCatalogOperation create
                && hasKeys(create.getProperties())
                && !create.isIgnoreIfExists()
                && catalogs.listCatalogs().contains(create.getCatalogName())) {
            throw new UserError(
                    "Catalog '%s' already exists. Drop it, or choose another name."
                            .formatted(create.getCatalogName()));
        } else if (operation instanceof AlterCatalogOptionsOperation alter
                && hasKeys(alter.getProperties())
                && catalogs.getCatalogDescriptor(alter.getCatalogName()).isEmpty()) {
            throw new UserError(
                    "No catalog '%s' was made by CREATE CATALOG."
                            .formatted(alter.getCatalogName()));
        } else if (operation instanceof ShowCreateCatalogOperation show) {
            return catalogs.getCatalogDescriptor(show.getCatalogName())
                    .filter(catalog -> hasKeys(catalog.getConfiguration().toMap()))
                    .<Operation>map(ShowCreate::new)
                    .orElse(show);
        } else if (operation instanceof DescribeCatalogOperation describe
                && catalogs.getCatalogDescriptor(describe.getCatalogName())
                        .filter(catalog -> hasKeys(catalog.getConfiguration().toMap()))
                        .isPresent()) {
            return new Describe(describe);
        }
        return operation;
    }

    private static boolean hasKeys(Map<String, String> options) {
        return !Collections.disjoint(options.keySet(), SECRET);
    }

    private static final class ShowCreate extends ShowCreateCatalogOperation {
        private final CatalogDescriptor catalog;

        ShowCreate(CatalogDescriptor catalog) {
            super(catalog.getCatalogName());
            this.catalog = catalog;
        }

        @Override
        public TableResultInternal execute(Context context) {
            Configuration options = new Configuration(catalog.getConfiguration());
            SECRET.stream()
                    .filter(options::containsKey)
                    .forEach(key -> options.setString(key, GlobalConfiguration.HIDDEN_CONTENT));
            return TableResultUtils.buildStringArrayResult(
                    "result",
                    new String[] {
                        ShowCreateUtil.buildShowCreateCatalogRow(
                                CatalogDescriptor.of(
                                        getCatalogName(),
                                        options,
                                        catalog.getComment().orElse(null)))
                    });
        }
    }

    private static final class Describe extends DescribeCatalogOperation {
        Describe(DescribeCatalogOperation plain) {
            super(plain.getCatalogName(), plain.isExtended());
        }

        @Override
        public TableResultInternal execute(Context context) {
            TableResultInternal plain = super.execute(context);
            List<Object[]> rows = new ArrayList<>();
            plain.collect()
                    .forEachRemaining(
                            row -> {
                                String name = row.getFieldAs(0);
                                rows.add(
                                        new Object[] {
                                            name,
                                            SECRET.contains(name.replaceFirst("^option:", ""))
                                                    ? GlobalConfiguration.HIDDEN_CONTENT
                                                    : row.getField(1)
                                        });
                            });
            return TableResultUtils.buildTableResult(
                    plain.getResolvedSchema().getColumnNames().toArray(String[]::new),
                    new DataType[] {DataTypes.STRING(), DataTypes.STRING()},
                    rows.toArray(Object[][]::new));
        }
    }
}
