package dev.mullion.udf.functions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.udf.rows.Slice;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class PatternFunctionsTest {
    @Property(seed = "1", tries = 5_000)
    void likeAgreesWithARegularExpression(
            @ForAll @Chars({'a', 'é', '中', '%'}) @StringLength(max = 5) String text,
            @ForAll @Chars({'a', 'é', '%', '_', '!'}) @StringLength(max = 5) String pattern) {
        String regex =
                Pattern.compile("!?.")
                        .matcher(pattern)
                        .replaceAll(
                                part ->
                                        switch (part.group()) {
                                            case "%" -> ".*";
                                            case "_" -> ".";
                                            default ->
                                                    part.group()
                                                            .substring(part.group().length() - 1);
                                        });

        assertThat(PatternFunctions.like(Slice.of(text), Slice.of(pattern), Slice.of("!")))
                .isEqualTo(text.matches(regex));
    }
}
