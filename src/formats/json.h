/* Reading JSON with checks, and errors that name the path to the value.
 *
 * After the first failure every call does nothing and returns its fallback, so a reader can take
 * many values and look at `status` once. */
#ifndef PF_FORMATS_JSON_H
#define PF_FORMATS_JSON_H

#include "base/error.h"

typedef struct pf_json_document {
    struct json_object *root;
    pf_status status;
    pf_error *error;
} pf_json_document;

/* A place in a document, which may hold nothing. It points to its parent, which must outlive it. */
typedef struct pf_json {
    pf_json_document *document;
    struct json_object *value; /* NULL if absent or null */
    const struct pf_json *parent;
    const char *key; /* NULL in an array */
    int index;
} pf_json;

/* Parses strict JSON after any byte-order mark, and returns its root. Call pf_json_close whether or
 * not that worked; it returns the status. */
pf_json pf_json_open(pf_json_document *document, const char *bytes, size_t size, pf_error *error);
pf_status pf_json_close(pf_json_document *document);

static inline bool pf_json_ok(const pf_json *json)
{
    return json->document->status == PF_OK;
}

/* Fails with "PATH: message". Both return false. */
bool pf_json_fail(const pf_json *json, pf_status status, const char *format, ...) PF_PRINTF(3);
bool pf_json_fail_memory(const pf_json *json);

/* Takes on a failure that another call has put in the document's error. True for PF_OK. */
bool pf_json_check(const pf_json *json, pf_status status);

/* Writes a path such as controls[0].keys[2].at */
void pf_json_path(const pf_json *json, char *path, size_t size);

/* A member of an object. `need` fails if it is absent. */
pf_json pf_json_get(const pf_json *object, const char *key);
pf_json pf_json_need(const pf_json *object, const char *key);

/* An object's members in file order; `key` is NULL after the last, and after a failure. */
pf_json pf_json_first(const pf_json *object);
pf_json pf_json_next(const pf_json *member);

bool pf_json_is_string(const pf_json *json);

/* An absent array is empty. Loops over these end at a failure, since the count becomes 0. */
int pf_json_count(const pf_json *array);
pf_json pf_json_at(const pf_json *array, int index);

/* The value, or `fallback` if it is absent. Numbers are finite; strings go with the document. */
bool pf_json_bool(pf_json json, bool fallback);
double pf_json_number(pf_json json, double fallback);
float pf_json_float(pf_json json, float fallback);
int pf_json_int(pf_json json, int low, int high, int fallback);
const char *pf_json_string(pf_json json, const char *fallback);

/* The index of a string among `words`. */
int pf_json_choice(pf_json json, const char *const *words, int count, int fallback);

/* Reads an array of exactly `count` numbers. False, leaving `values`, if it is absent. */
bool pf_json_floats(pf_json json, int count, float *values);

#endif
