#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void pf_error_set(pf_error *error, pf_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void pf_error_locate(pf_error *error, const char *format, ...)
{
    if (!error)
        return;
    pf_error cause = *error;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    pf_error_set(error, cause.status, "%s: %s", place, cause.message);
}

void pf_warn(const pf_reporter *reporter, const char *format, ...)
{
    if (!reporter || !reporter->warn)
        return;
    pf_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    reporter->warn(reporter->context, warning.message);
}

void pf_progress(const pf_reporter *reporter, double fraction)
{
    if (reporter && reporter->progress)
        reporter->progress(reporter->context, fraction);
}
