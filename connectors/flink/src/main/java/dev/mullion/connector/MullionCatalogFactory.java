package dev.mullion.connector;

import dev.mullion.store.Warehouse;
import dev.mullion.store.s3.S3Access;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** Serves {@code CREATE CATALOG c WITH ('type' = 'mullion', 'warehouse' = '/data')}. */
public final class MullionCatalogFactory implements CatalogFactory {
    public static final ConfigOption<String> WAREHOUSE =
            ConfigOptions.key("warehouse")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The directory or s3://bucket/prefix that holds the databases and tables.");

    @Override
    public String factoryIdentifier() {
        return MullionTableFactory.IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(WAREHOUSE);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Arrays.stream(S3Access.Option.values())
                .<ConfigOption<?>>map(
                        option -> ConfigOptions.key(option.key()).stringType().noDefaultValue())
                .collect(Collectors.toSet());
    }

    @Override
    public Catalog createCatalog(Context context) {
        FactoryUtil.CatalogFactoryHelper helper =
                FactoryUtil.createCatalogFactoryHelper(this, context);
        helper.validate();
        return new MullionCatalog(
                context.getName(),
                Warehouse.open(helper.getOptions().get(WAREHOUSE), context.getOptions()));
    }
}
