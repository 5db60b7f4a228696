package dev.mullion.columnar.bitmap;

/** A bitmap or a sketch that others of its kind are added to. */
public interface GrowingUnion<U extends GrowingUnion<U>> {
    /** Leaves the other's members as they are. */
    void addAll(U other);

    /** Adds one in Doris's bytes. Damage is a user error. */
    void addEncoded(byte[] data, int start, int length);

    byte[] toBytes();

    long cardinality();

    long byteSize();
}
