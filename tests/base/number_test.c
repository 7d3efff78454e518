#include "support/check.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TEST(typed_numbers_read_as_the_c_library_reads_them)
{
    const char *texts[] = {"0",
                           "-1",
                           "+2.50",
                           ".5",
                           "5.",
                           "1e-017",
                           "1E3",
                           "0.000000000000000000000000123",
                           "123456789012345678901234567890"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        double value;
        assert_true(pf_number_parse(texts[i], &value));
        assert_near(value, strtod(texts[i], NULL), 0);
    }
}

TEST(words_and_overflows_are_not_numbers)
{
    const char *texts[] = {"", "-", ".", "nan", "inf", "1e999", "0x10", "1e", "1 "};
    double value;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_false(pf_number_parse(texts[i], &value));
}

TEST(text_is_short)
{
    assert_string_equal(pf_float_text(0.1f).text, "0.1");
    assert_string_equal(pf_float_text(-1200).text, "-1200");
    assert_string_equal(pf_float_text(-0.0f).text, "0");
    assert_string_equal(pf_float_text(1.5e-9f).text, "1.5e-9");
    assert_string_equal(pf_double_text(0.00125).text, "0.00125");
    assert_string_equal(pf_rounded_text(99.996, 4).text, "100");
}

TEST(any_finite_value_reads_back_exactly)
{
    uint64_t bits = 1;
    for (int i = 0; i < 100000; i++) {
        bits = bits * 6364136223846793005u + 1442695040888963407u;
        double wide, back;
        float narrow;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, (char *)&bits + 4, sizeof narrow);
        if (!isfinite(wide) || !isfinite(narrow))
            continue;
        assert_near((float)strtod(pf_float_text(narrow).text, NULL), narrow, 0);
        assert_true(pf_number_parse(pf_double_text(wide).text, &back));
        assert_near(back, wide, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typed_numbers_read_as_the_c_library_reads_them),
        cmocka_unit_test(words_and_overflows_are_not_numbers),
        cmocka_unit_test(text_is_short),
        cmocka_unit_test(any_finite_value_reads_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
