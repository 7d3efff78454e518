/* Numbers to and from text, with a decimal point whatever the locale. printf's %f and %g and
 * strtod follow the locale, so they are not used. */
#ifndef PF_BASE_NUMBER_H
#define PF_BASE_NUMBER_H

#include <stdbool.h>

/* The largest length or other value that is taken from a file, since lengths are squared in floats.
 */
#define PF_LARGEST_VALUE 1e18

/* For numbers that a file can do without. */
static inline float pf_usable_or_zero(double value)
{
    return value >= -PF_LARGEST_VALUE && value <= PF_LARGEST_VALUE ? (float)value : 0;
}

typedef struct pf_number_text {
    char text[32];
    int length;
} pf_number_text;

/* Reads a decimal number such as -1, .5 or 1e-017 from the start of [text, end). Returns where it
 * stops, or NULL if there is none or it overflows. */
const char *pf_number_scan(const char *text, const char *end, double *value);

/* True if all of `text` is one number. */
bool pf_number_parse(const char *text, double *value);

/* Short text, valid in JSON, that reads back as exactly this finite value. */
pf_number_text pf_float_text(float value);
pf_number_text pf_double_text(double value);

/* Rounded to 1 to 15 significant digits, for people. */
pf_number_text pf_rounded_text(double value, int digits);

#endif
