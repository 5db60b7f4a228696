package dev.mullion.connector.kafka;

import dev.mullion.connector.message.MessageFormat;
import dev.mullion.connector.sink.LoadFeed;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.load.LoadWriter;
import dev.mullion.store.routine.Run;
import java.util.List;

/**
 * Feeds a load with Kafka's messages.
 *
 * @param batching the limits of one worker
 */
record MessageFeed(MessageFormat format, Mapping mapping, Batching batching, Run run)
        implements LoadFeed<Fetched> {

    @Override
    public List<SqlType> types() {
        return mapping.targets().stream().map(ColumnDefinition::type).toList();
    }

    @Override
    public Input<Fetched> open(LoadPlan plan, LoadWriter writer) {
        return new MessageInput(this, plan, writer);
    }
}
