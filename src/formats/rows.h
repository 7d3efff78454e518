/* Rows of numbers, as people and spreadsheets save them: between spaces, tabs, commas or
 * semicolons, with decimal points or commas, # comments, and titles above the first row. */
#ifndef PF_FORMATS_ROWS_H
#define PF_FORMATS_ROWS_H

#include "base/lines.h"

typedef struct pf_row_shape {
    const char *columns; /* their names, between spaces */
    int fewest, most;    /* numbers in a row */
} pf_row_shape;

typedef struct pf_rows {
    pf_lines lines;
    bool started;        /* a row has been read, so no title can follow */
    bool decimal_commas; /* a row has shown that it uses them */
} pf_rows;

pf_status pf_rows_open(pf_rows *rows, const char *bytes, size_t size, pf_error *error);

/* The next line with anything on it but a comment, without blanks and separators at its end. */
bool pf_rows_line(pf_rows *rows, pf_span *line);

/* Reads a line, or what is left of one, into room for `shape->most` values, which are 0 past its
 * end. A title or header gives a count of 0. Errors start with the line's number. */
pf_status pf_rows_scan(pf_rows *rows, pf_span line, const pf_row_shape *shape, double *values,
                       int *count, pf_error *error);

/* Reads the next row, and narrows `shape` so that later ones must be as long. At the end of the
 * text the count is 0. */
pf_status pf_rows_next(pf_rows *rows, pf_row_shape *shape, double *values, int *count,
                       pf_error *error);

/* Checks that a row's time is from 0 to 24 hours, and after `previous` unless that is NULL. */
pf_status pf_rows_check_time(const pf_rows *rows, double time, const double *previous,
                             pf_error *error);

/* As pf_fail, for the line last given. */
#define pf_rows_fail(rows, error, status, ...)                                                     \
    (pf_error_set(error, status, __VA_ARGS__),                                                     \
     pf_fail_within(error, status, "line %d", (rows)->lines.number))

#endif
