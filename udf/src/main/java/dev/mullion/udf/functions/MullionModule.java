package dev.mullion.udf.functions;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.ModuleFactory;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.module.Module;

/** Doris's scalar functions as a Flink module. */
public final class MullionModule implements Module {
    /** To add a function, add a public static method to one of these classes. */
    public static final Map<String, Kernel> FUNCTIONS =
            Collections.unmodifiableMap(
                    Kernel.allOf(
                            BitmapConversions.class,
                            BitmapFunctions.class,
                            HllFunctions.class,
                            Encodings.class,
                            StringFunctions.class,
                            PatternFunctions.class,
                            MathFunctions.class,
                            DateFunctions.class,
                            DateArithmetic.class,
                            DateFormats.class,
                            Durations.class));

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
