package dev.mullion.connector.kafka;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * The messages between two offsets of one partition. There may be fewer than the offsets suggest,
 * or none: compaction, aborted transactions and the markers of transactions leave gaps.
 */
record Fetched(int partition, long from, long to, List<ConsumerRecord<byte[], byte[]>> messages) {}
