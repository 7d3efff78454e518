#include "formats/rows.h"

#include "base/array.h"
#include "base/letters.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 64
};

/* A line being taken apart. Where commas are decimal, they separate nothing. */
typedef struct cell_cursor {
    pf_span rest;
    bool decimal_commas;
    bool has_separators; /* tabs or semicolons */
} cell_cursor;

/* What one way of reading a line made of it. */
typedef struct row_reading {
    int count, numbers; /* cells, and those among them that are numbers */
    pf_span fault;      /* the first that is not; NULL if there is none */
} row_reading;

static bool has(pf_span span, char letter)
{
    return memchr(span.start, letter, pf_span_length(span)) != NULL;
}

static cell_cursor cells_of(pf_span line, bool decimal_commas)
{
    return (cell_cursor){line, decimal_commas, has(line, '\t') || has(line, ';')};
}

/* What spreadsheets write for a failed sum, and Windows for NaN (1.#IND), is no comment. */
static bool starts_comment(const char *at, const char *end)
{
    static const char *const failures[] = {"#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!",
                                           "#VALUE!", "#IND", "#QNAN",  "#INF"};
    if (*at != '#')
        return false;
    for (int i = 0; i < PF_COUNT(failures); i++) {
        const char *after = at + strlen(failures[i]);
        if (after <= end && memcmp(at, failures[i], strlen(failures[i])) == 0 &&
            (after == end || *after < 'A'))
            return false;
    }
    return true;
}

static bool is_separator(const cell_cursor *cells, const char *at)
{
    return *at == ';' || (*at == ',' && !cells->decimal_commas);
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Text from a web page has no-break spaces between its numbers. A spreadsheet, whose cells have
 * separators, puts them between thousands instead; such a cell stays whole, to be refused. */
static bool is_wide_gap(const cell_cursor *cells, const char *at)
{
    pf_span rest = {at, cells->rest.end};
    int length = pf_span_wide_space(rest), digits = 0;
    for (at += length; length && at + digits < rest.end && is_digit(at[digits]);)
        digits++;
    return length && (digits != 3 || !cells->has_separators);
}

static bool ends_cell(const cell_cursor *cells, const char *at)
{
    return at == cells->rest.end || pf_is_blank(*at) || is_separator(cells, at) ||
           starts_comment(at, cells->rest.end) || is_wide_gap(cells, at);
}

static bool has_cell(cell_cursor *cells)
{
    pf_span_skip_blanks(&cells->rest);
    while (cells->rest.start < cells->rest.end && *cells->rest.start & 0x80 &&
           pf_span_wide_space(cells->rest)) {
        cells->rest.start += pf_span_wide_space(cells->rest);
        pf_span_skip_blanks(&cells->rest);
    }
    return cells->rest.start < cells->rest.end &&
           !starts_comment(cells->rest.start, cells->rest.end);
}

static void leave_cell(cell_cursor *cells, const char *end)
{
    cells->rest.start = end;
    if (has_cell(cells) && is_separator(cells, cells->rest.start))
        cells->rest.start++;
}

static pf_span take_cell(cell_cursor *cells)
{
    const char *start = cells->rest.start, *end = start;
    const char *closing =
        *start == '"' ? memchr(start + 1, '"', pf_span_length(cells->rest) - 1) : NULL;
    if (closing) {
        leave_cell(cells, closing + 1);
        return pf_span_trim((pf_span){start + 1, closing});
    }
    while (!ends_cell(cells, end))
        end++;
    leave_cell(cells, end);
    return (pf_span){start, end};
}

/* A comma that is left inside a cell is a decimal one. */
static bool cell_value(pf_span cell, double *value)
{
    char text[LONGEST_NUMBER];
    size_t length = pf_span_length(cell);
    if (length >= sizeof text)
        return false;
    memcpy(text, cell.start, length);
    char *comma = memchr(text, ',', length);
    if (comma && comma != text + length - 1)
        *comma = '.';
    return pf_number_scan(text, text + length, value) == text + length;
}

static bool take_number(cell_cursor *cells, double *value, pf_span *cell)
{
    const char *start = cells->rest.start, *end = pf_number_scan(start, cells->rest.end, value);
    if (end && ends_cell(cells, end)) {
        *cell = (pf_span){start, end};
        leave_cell(cells, end);
        return true;
    }
    *cell = take_cell(cells);
    return cell_value(*cell, value);
}

/* Something that a program wrote where it meant a number. */
static bool is_failed_number(pf_span cell)
{
    cell.start += cell.start < cell.end && (*cell.start == '-' || *cell.start == '+');
    return pf_span_is(cell, "nan") || pf_span_is(cell, "inf") || pf_span_is(cell, "infinity");
}

static row_reading read_cells(pf_span line, bool decimal_commas, double *values, int room)
{
    row_reading result = {0};
    for (cell_cursor cells = cells_of(line, decimal_commas); has_cell(&cells); result.count++) {
        double value = 0;
        pf_span cell;
        bool number = take_number(&cells, &value, &cell);
        result.numbers += number || is_failed_number(cell);
        if (!result.fault.start && (!number || fabs(value) > PF_LARGEST_VALUE))
            result.fault = cell;
        if (result.count < room)
            values[result.count] = value;
    }
    for (int i = result.count; i < room; i++)
        values[i] = 0;
    return result;
}

static bool has_length_of(row_reading reading, const pf_row_shape *shape)
{
    return reading.count >= shape->fewest && reading.count <= shape->most;
}

static bool fits(row_reading reading, const pf_row_shape *shape)
{
    return !reading.fault.start && has_length_of(reading, shape);
}

/* Settles whether a line's commas are decimal. False if it could be read either way. */
static bool weigh_commas(pf_rows *rows, pf_span line, const pf_row_shape *shape)
{
    if (rows->decimal_commas || !has(line, ','))
        return true;
    row_reading decimal = read_cells(line, true, NULL, 0);
    if (decimal.fault.start || decimal.count == 1)
        return true;
    row_reading separated = read_cells(line, false, NULL, 0);
    if (separated.count == decimal.count)
        return true;
    bool both_fit = fits(decimal, shape) && fits(separated, shape);
    rows->decimal_commas =
        has(line, ';') || (fits(decimal, shape) && (!both_fit || has(line, '\t')));
    return rows->decimal_commas || !both_fit;
}

/* Enough figures for a row, no word, and a sign from beyond ASCII, such as a typeset minus. */
static bool is_typeset_row(pf_span line, const pf_row_shape *shape)
{
    int figures = 0, signs = 0;
    for (const char *at = line.start; at < line.end; at++) {
        unsigned char lead = (unsigned char)*at, letter = lead | 0x20;
        bool is_sign = lead == 0xC2 || lead == 0xE2;
        if (!is_sign && (lead >= 0xC0 || (letter >= 'a' && letter <= 'z' && letter != 'e')))
            return false;
        signs += is_sign;
        figures += is_digit(*at) && (at == line.start || !is_digit(at[-1]));
    }
    return signs && figures >= shape->fewest;
}

static bool is_title(pf_span line, row_reading reading, const pf_row_shape *shape)
{
    cell_cursor cells = cells_of(line, false);
    double value;
    pf_span cell;
    bool starts_as_row = has_cell(&cells) && take_number(&cells, &value, &cell);
    return 2 * reading.numbers <= reading.count &&
           !(starts_as_row && has_length_of(reading, shape)) && !is_typeset_row(line, shape);
}

static int column_index(const pf_row_shape *shape, pf_span name)
{
    pf_span columns = pf_span_of(shape->columns), column;
    if (pf_span_is(name, "time"))
        name = pf_span_of("t");
    for (int index = 0; pf_span_word(&columns, &column); index++) {
        column.start += *column.start == '[';
        column.end -= column.end[-1] == ']';
        size_t length = pf_span_length(column);
        if (length == pf_span_length(name) &&
            pf_compare_folded(name.start, column.start, length) == 0)
            return index;
    }
    return -1;
}

/* Rows under a header that lists the columns in another order would be misread. */
static bool is_misordered_header(pf_span line, const pf_row_shape *shape)
{
    int count = 0, known = 0, misplaced = 0;
    unsigned seen = 0;
    for (cell_cursor cells = cells_of(line, false); has_cell(&cells); count++) {
        int index = column_index(shape, take_cell(&cells));
        if (index < 0 || seen >> index & 1)
            continue;
        seen |= 1u << index;
        known++;
        misplaced += index != count;
    }
    return misplaced && known > 1 && count <= shape->most && known >= count - 1 &&
           count >= shape->fewest;
}

static pf_status refuse_row(const pf_rows *rows, row_reading reading, const pf_row_shape *shape,
                            pf_error *error)
{
    double value;
    if (!reading.fault.start && shape->fewest == shape->most)
        return pf_rows_fail(rows, error, PF_INVALID, "expected %d number%s (%s), but found %d",
                            shape->most, shape->most > 1 ? "s" : "", shape->columns, reading.count);
    if (!reading.fault.start)
        return pf_rows_fail(rows, error, PF_INVALID, "expected %d to %d numbers (%s), but found %d",
                            shape->fewest, shape->most, shape->columns, reading.count);
    if (pf_span_length(reading.fault) == 0)
        return pf_rows_fail(rows, error, PF_INVALID, "a number is missing between two separators");
    for (pf_span rest = reading.fault; rest.start < rest.end; rest.start++)
        if (pf_span_wide_space(rest))
            return pf_rows_fail(rows, error, PF_INVALID,
                                "\"%.*s\" has a no-break space in it; write numbers without "
                                "separators between thousands",
                                PF_SPAN_SHOWN(reading.fault));
    return pf_rows_fail(rows, error, PF_INVALID, "\"%.*s\" is %s", PF_SPAN_SHOWN(reading.fault),
                        cell_value(reading.fault, &value) ? "past the limit of 1e18"
                                                          : "not a number");
}

pf_status pf_rows_scan(pf_rows *rows, pf_span line, const pf_row_shape *shape, double *values,
                       int *count, pf_error *error)
{
    if (!weigh_commas(rows, line, shape))
        return pf_rows_fail(rows, error, PF_INVALID,
                            "its commas could be decimal or could separate numbers; use decimal "
                            "points, or put semicolons between the numbers");
    row_reading reading = read_cells(line, rows->decimal_commas, values, shape->most);
    *count = 0;
    if (fits(reading, shape)) {
        rows->started = true;
        *count = reading.count;
        return PF_OK;
    }
    if (rows->started || !is_title(line, reading, shape))
        return refuse_row(rows, reading, shape, error);
    if (is_misordered_header(line, shape))
        return pf_rows_fail(rows, error, PF_INVALID, "the columns must be in the order %s",
                            shape->columns);
    return PF_OK;
}

pf_status pf_rows_open(pf_rows *rows, const char *bytes, size_t size, pf_error *error)
{
    *rows = (pf_rows){0};
    return pf_lines_open(&rows->lines, bytes, size, error);
}

/* A # after a quote may be in a name, and is left for whatever reads the line. */
static pf_span without_comment(pf_span line)
{
    const char *hash = memchr(line.start, '#', pf_span_length(line));
    if (hash && starts_comment(hash, line.end) && !has((pf_span){line.start, hash}, '"'))
        line.end = hash;
    return line;
}

bool pf_rows_line(pf_rows *rows, pf_span *line)
{
    while (pf_lines_next(&rows->lines, line)) {
        *line = pf_span_trim(without_comment(*line));
        while (line->start < line->end && (line->end[-1] == ',' || line->end[-1] == ';'))
            *line = pf_span_trim((pf_span){line->start, line->end - 1});
        if (line->start < line->end)
            return true;
    }
    return false;
}

pf_status pf_rows_next(pf_rows *rows, pf_row_shape *shape, double *values, int *count,
                       pf_error *error)
{
    pf_status status = PF_OK;
    pf_span line;
    for (*count = 0; status == PF_OK && !*count && pf_rows_line(rows, &line);)
        status = pf_rows_scan(rows, line, shape, values, count, error);
    if (*count)
        shape->fewest = shape->most = *count;
    return status;
}

pf_status pf_rows_check_time(const pf_rows *rows, double time, const double *previous,
                             pf_error *error)
{
    if (time < 0)
        return pf_rows_fail(rows, error, PF_INVALID, "time %s is before the start, which is 0",
                            pf_double_text(time).text);
    if (time > PF_MAX_SECONDS)
        return pf_rows_fail(rows, error, PF_LIMIT,
                            "time %s is past the limit of 24 hours; times are in seconds",
                            pf_double_text(time).text);
    if (previous && time <= *previous)
        return pf_rows_fail(rows, error, PF_INVALID,
                            "time %s does not come after %s; times must increase",
                            pf_double_text(time).text, pf_double_text(*previous).text);
    return PF_OK;
}
