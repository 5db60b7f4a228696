package dev.mullion.store.account;

import java.util.List;

/** What may be done within a {@link Scope}. The names are part of the stored format. */
public enum Privilege {
    READ("SELECT"),
    /** To add, change and remove rows. */
    WRITE("INSERT", "UPDATE", "DELETE"),
    /**
     * To create, alter and drop. It is held only with the other two. On everything, it makes an
     * administrator.
     */
    ADMINISTER("CREATE", "ALTER", "DROP");

    private final String words;

    Privilege(String... words) {
        this.words = String.join(" ", words);
    }

    /** MySQL's privileges that it stands for. */
    public List<String> words() {
        return List.of(words.split(" "));
    }
}
