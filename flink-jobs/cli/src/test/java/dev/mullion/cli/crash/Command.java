package dev.mullion.cli.crash;

import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.definition.TableName;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.LongStream;

/**
 * One statement of one lane. There is a table of each model, all with the columns (day, lane, k,
 * v), and a lane changes only the rows and the rollup that have its number.
 *
 * @param seed gives the rows, and the choice between ways to do the same
 */
record Command(Kind kind, TableModel model, int lane, long day, long seed) {
    static final int KEYS = 30;
    static final int DELETED_SHARES = 3;

    enum Kind {
        LOAD,
        DELETE,
        QUERY,
        ADD_ROLLUP,
        DROP_ROLLUP,
        COMPACT,
        EXPIRE,
        /** Creates the lane's spare table together with its rows. */
        CREATE_SPARE,
        DROP_SPARE
    }

    /** Each {@code v} is so random that a sum of them tells which rows there are. */
    record Row(long day, int lane, long k, long v) {
        List<Object> values() {
            return List.of(LocalDate.ofEpochDay(day).toString(), lane, k, v);
        }
    }

    static Command parse(String line) {
        String[] words = line.split(" ", -1);
        return new Command(
                Kind.valueOf(words[0]),
                TableModel.valueOf(words[1]),
                Integer.parseInt(words[2]),
                Long.parseLong(words[3]),
                Long.parseLong(words[4]));
    }

    static TableName table(TableModel model) {
        return new TableName(Warehouse.DEFAULT_DATABASE, "t_" + model);
    }

    static TableName spare(int lane) {
        return new TableName(Warehouse.DEFAULT_DATABASE, "spare" + lane);
    }

    static String rollup(int lane) {
        return "r" + lane;
    }

    TableName table() {
        return table(model);
    }

    String label() {
        return "load" + seed;
    }

    List<String> rollupColumns() {
        return model == TableModel.UNIQUE
                ? List.of("k", "lane", "day", "v")
                : List.of("lane", "day", "v");
    }

    List<Row> rows() {
        return LongStream.range(0, 1 + seed % 20)
                .mapToObj(row -> new Row(day + row % 2, lane, (seed + row) % KEYS, seed + row))
                .toList();
    }

    boolean deletes(long k) {
        return k % DELETED_SHARES == seed % DELETED_SHARES;
    }

    /** Independent of the choices that {@link #rows} and {@link #deletes} make. */
    boolean otherWay() {
        return (seed & 1 << 20) != 0;
    }

    @Override
    public String toString() {
        return kind + " " + model + " " + lane + " " + day + " " + seed;
    }
}
