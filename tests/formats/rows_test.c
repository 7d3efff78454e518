/* Text as people save it, through ball paths, polylines and easing tables. */
#include "base/arena.h"
#include "base/array.h"
#include "formats/polyline.h"
#include "formats/tables.h"
#include "support/check.h"

#include <string.h>

typedef struct refusal {
    const char *text, *message;
} refusal;

static pf_status parse_path(const char *text, int dimensions, pf_path **path, pf_error *error)
{
    return pf_path_parse(text, strlen(text), dimensions, path, error);
}

TEST(every_way_of_saving_a_path_gives_the_same_rows)
{
    static const char *const files[] = {
        "0 0.5 -1\n1.5 2 1e-17\n",
        "0 0.5 -1\r\n1.5 2 1e-17\r\n",
        "0 0.5 -1\r1.5 2 1e-17\r",
        "\uFEFF0 0.5 -1\n1.5 2 1e-17",
        "\n\n  0\t\t.5   -1.\n\n \t\n+1.5 2 1e-017  \n\n",
        "My path, take 2\nt,x,y\ns,m,m\n0,0.5,-1\n,,\n1.5,2,1E-17,\n",
        "0 0.5 -1;\n1.5 2 1e-17;\n",
        "0, 0.5, -1;\n1.5, 2, 1e-17; # the end\n",
        "time;x;y\n0;0,5;-1\n1,5;2;1,0e-17\n",
        "0;0.5;-1\n1.5;2;1e-17\n",
        "0\t0,5\t-1\n1,5\t2\t1e-17\n",
        "\"t\",\"x\",\"y\"\n\"0\",\"0,5\",\"-1\"\n\"1.5\",\"2\",\"1e-17\"\n",
        "0\u00A00.500\u00A0-1\n1.5 2 1e-17\n",
        "\u00A00\u2009\u3000 0.5\u202F-1\u00A0\n\u200B1.5\u00A02\u00A01e-17\n",
        "2024\u5E741\u67082\u65E5\n0 0.5 -1\n1.5 2 1e-17\n",
        "# 9 9 9\n0 0.5 -1 0#first\n1.5 2 1e-17 0\n",
    };
    for (int i = 0; i < PF_COUNT(files); i++) {
        pf_path *path;
        pf_error error;
        assert_ok(parse_path(files[i], 2, &path, &error));
        assert_int_equal(path->count, 2);
        assert_near(path->times[0], 0, 0);
        assert_near(path->times[1], 1.5, 0);
        assert_vec3_near(path->points[0], 0.5f, -1, 0, 0);
        assert_near(path->points[1].x, 2, 0);
        assert_near(path->points[1].y, 1e-17f, 0);
        pf_shared_release(path);
    }
}

TEST(a_faulty_path_is_refused_at_its_line)
{
    static const refusal cases[] = {
        {"0 0 0\n1 1\n", "line 2: expected 3 numbers"},
        {"0 0 0 0\r\n\r\n1 1 1\r\n", "line 3: expected 4 numbers"},
        {"0 0\n1 1 1\n", "line 1: expected 3 to 4 numbers"},
        {"0 0 0\r1 one 1\r", "line 2: \"one\" is not a number"},
        {"0;1\u00A0200,5;0\n1;1;1\n", "line 1: \"1\u00A0200\" has a no-break space"},
        {"\u22120 \u22121 \u22122\n1 1 1\n", "line 1: \"\u22120\" is not a number"},
        {"0 O O\n1 1 1\n", "line 1: \"O\" is not a number"},
        {"NaN nan -nan\n1 1 1\n", "line 1: \"NaN\" is not a number"},
        {"#DIV/0!,0,0\n1,1,1\n", "line 1: \"#DIV/0!\" is not a number"},
        {"0 0 1.#IND\n", "line 1: \"1.#IND\" is not a number"},
        {"0 0 1e999\n", "line 1: \"1e999\""},
        {"0 0 1e30\n", "line 1: \"1e30\" is past the limit"},
        {"0,,0,0\n", "line 1: a number is missing"},
        {"0 0,5 1\n", "line 1: its commas could be decimal"},
        {"0,5;1,5\n", "line 1: expected 3 to 4 numbers"},
        {"x,y,time\n0,0,0\n", "line 1: the columns must be in the order t x y"},
        {"0 0 0\nmore words\n", "line 2: \"more\""},
        {"1 0 0\n1 0 0\n", "line 2: time 1 does not come after 1"},
        {"-1 0 0\n", "line 1: time -1 is before the start"},
        {"0 0 0\n90000 0 0\n", "line 2: time 90000 is past the limit of 24 hours"},
        {"0 0 0 0\n1 0 0 2\n", "line 2: the control is 2D"},
        {"t x y\n", "has no rows"},
    };
    for (int i = 0; i < PF_COUNT(cases); i++) {
        pf_path *path = NULL;
        pf_error error = {0};
        assert_int_not_equal(parse_path(cases[i].text, 2, &path, &error), PF_OK);
        assert_contains(error.message, cases[i].message);
        assert_null(path);
    }
}

TEST(utf16_is_named_as_the_cause)
{
    pf_path *path;
    pf_error error;
    assert_int_equal(pf_path_parse("\xFF\xFE\x30\0 \0", 6, 2, &path, &error), PF_INVALID);
    assert_contains(error.message, "UTF-16");
}

TEST(a_polyline_is_written_as_it_was_read)
{
    static const char messy[] = "The letter L\r\n3;;\r\nx;y\r\n0;1,5\r\n0;0\r\n-0,25;0";
    pf_polyline *polyline;
    pf_error error;
    pf_text text = {0};
    assert_ok(pf_polyline_parse(messy, strlen(messy), &polyline, &error));
    pf_polyline_write(polyline, &text);
    assert_string_equal(text.bytes, "3\n0 1.5\n0 0\n-0.25 0\n");
    pf_text_free(&text);
    pf_shared_release(polyline);
}

TEST(a_polyline_must_match_its_count)
{
    static const refusal cases[] = {
        {"3\n0 0\n1 1\n", "line 1: the count says 3 vertices, but 2 follow"},
        {"title\n1\n0 0\n1 1\n", "line 2: the count says 1 vertices, but 2 follow"},
        {"999999999999\n0 0\n", "the count says 999999999999 vertices"},
        {"0 0\n1 1\n", "line 1: expected 1 number (the count of vertices)"},
        {"1.5\n0 0\n", "line 1: the vertex count must be whole"},
        {"2\n0 0 0\n1 1\n", "line 3: expected 3 numbers"},
        {"", "has no vertex count"},
    };
    for (int i = 0; i < PF_COUNT(cases); i++) {
        pf_polyline *polyline = NULL;
        pf_error error = {0};
        assert_int_equal(pf_polyline_parse(cases[i].text, strlen(cases[i].text), &polyline, &error),
                         PF_INVALID);
        assert_contains(error.message, cases[i].message);
    }
}

TEST(an_ease_is_a_name_or_a_file_of_rows)
{
    pf_arena *owner = pf_arena_create();
    pf_ease ease;
    pf_error error;
    assert_ok(
        pf_ease_load(owner, scratch_file("ease.csv", "t;u\n0;0\n0,5;0,1\n1;1\n"), &ease, &error));
    assert_near(pf_ease_apply(&ease, 0.75f), 0.55, 1e-6);
    assert_ok(pf_ease_load(owner, "in", &ease, &error));
    assert_near(pf_ease_apply(&ease, 0.5f), 0.25, 1e-6);
    assert_int_equal(pf_ease_load(owner, scratch_file("short.txt", "0 0\n0.9 1\n"), &ease, &error),
                     PF_INVALID);
    assert_contains(error.message, "short.txt: line 2: ");
    const char *far =
        scratch_file("far.txt", "0 0\n0.5 -1000001\n1 1\n"); /* no file could hold it */
    assert_int_equal(pf_ease_load(owner, far, &ease, &error), PF_INVALID);
    assert_contains(error.message, "far.txt: line 2: u is past the limit");
    assert_int_equal(pf_ease_load(owner, "inout", &ease, &error), PF_INVALID);
    assert_contains(error.message, "in-out");
    pf_shared_release(owner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_a_path_gives_the_same_rows),
        cmocka_unit_test(a_faulty_path_is_refused_at_its_line),
        cmocka_unit_test(utf16_is_named_as_the_cause),
        cmocka_unit_test(a_polyline_is_written_as_it_was_read),
        cmocka_unit_test(a_polyline_must_match_its_count),
        cmocka_unit_test(an_ease_is_a_name_or_a_file_of_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
