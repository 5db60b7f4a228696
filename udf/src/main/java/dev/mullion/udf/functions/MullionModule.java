package dev.mullion.udf.functions;

import dev.mullion.udf.aggregates.StockAggregates;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.ModuleFactory;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.module.Module;

/** Doris's functions and Data Factory's window functions as a Flink module. */
public final class MullionModule implements Module {
    private static final Map<String, FunctionDefinition> FUNCTIONS = functions();

    private static Map<String, FunctionDefinition> functions() {
        Map<String, FunctionDefinition> functions = new HashMap<>(Library.forFlink());
        functions.putAll(StockAggregates.all());
        return Map.copyOf(functions);
    }

    @Override
    public Set<String> listFunctions() {
        return FUNCTIONS.keySet();
    }

    @Override
    public Optional<FunctionDefinition> getFunctionDefinition(String name) {
        return Optional.ofNullable(FUNCTIONS.get(name.toLowerCase(Locale.ROOT)));
    }

    /** Serves {@code LOAD MODULE mullion}. */
    public static final class Factory implements ModuleFactory {
        @Override
        public String factoryIdentifier() {
            return "mullion";
        }

        @Override
        public Set<ConfigOption<?>> requiredOptions() {
            return Set.of();
        }

        @Override
        public Set<ConfigOption<?>> optionalOptions() {
            return Set.of();
        }

        @Override
        public Module createModule(ModuleFactory.Context context) {
            FactoryUtil.createModuleFactoryHelper(this, context).validate();
            return new MullionModule();
        }
    }
}
