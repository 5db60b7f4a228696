package dev.mullion.columnar.exchange;

/** One worker's part of a step between two exchanges. It sees all its input before it finishes. */
public interface Stage {
    void accept(Parcel parcel);

    void finish();
}
