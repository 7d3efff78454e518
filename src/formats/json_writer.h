/* Writing JSON laid out for people and diffs. Inside an array, every `key` is NULL. */
#ifndef PF_FORMATS_JSON_WRITER_H
#define PF_FORMATS_JSON_WRITER_H

#include "base/text.h"

/* Starts zeroed but for `out`. */
typedef struct pf_json_writer {
    pf_text *out;
    int depth;
    int one_line_depth; /* how many of the open containers keep to one line */
    bool has_items;     /* the innermost one has */
} pf_json_writer;

/* `bracket` is '{' or '['. Its items go one to a line, or all on this line. */
void pf_json_begin(pf_json_writer *writer, const char *key, char bracket);
void pf_json_begin_line(pf_json_writer *writer, const char *key, char bracket);
void pf_json_end(pf_json_writer *writer, char bracket);

/* Starts an item whose value the caller writes to `out`. */
void pf_json_put_key(pf_json_writer *writer, const char *key);

void pf_json_put_bool(pf_json_writer *writer, const char *key, bool value);
void pf_json_put_double(pf_json_writer *writer, const char *key, double value);
void pf_json_put_float(pf_json_writer *writer, const char *key, float value);
void pf_json_put_floats(pf_json_writer *writer, const char *key, const float *values, int count);
void pf_json_put_string(pf_json_writer *writer, const char *key, const char *value); /* if any */

#endif
