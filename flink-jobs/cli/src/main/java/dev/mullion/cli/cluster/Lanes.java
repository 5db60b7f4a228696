package dev.mullion.cli.cluster;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Admits jobs in the order of their arrival. Each runs in a lane, an equal share of the cluster
 * that is all it will ever need, so no job waits for anything while it holds one.
 */
final class Lanes {
    private final int count;
    private final Deque<Integer> free = new ArrayDeque<>();
    private final Deque<CompletableFuture<Integer>> waiting = new ArrayDeque<>();

    Lanes(int count) {
        this.count = count;
        IntStream.range(0, count).forEach(free::add);
    }

    /** Cancelling the future leaves the queue. */
    synchronized CompletableFuture<Integer> request() {
        if (!free.isEmpty()) {
            return CompletableFuture.completedFuture(free.remove());
        }
        CompletableFuture<Integer> request = new CompletableFuture<>();
        waiting.removeIf(CompletableFuture::isCancelled);
        waiting.add(request);
        return request;
    }

    void release(int lane) {
        CompletableFuture<Integer> next;
        do {
            synchronized (this) {
                next = waiting.poll();
                if (next == null) {
                    free.add(lane);
                    return;
                }
            }
        } while (!next.complete(lane));
    }

    synchronized boolean hasQueue() {
        return waiting.stream().anyMatch(request -> !request.isCancelled());
    }

    synchronized int inUse() {
        return count - free.size();
    }
}
