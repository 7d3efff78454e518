#include "formats/json_writer.h"

static void new_line(pf_json_writer *writer)
{
    pf_text_add(writer->out, "\n");
    for (int level = 0; level < writer->depth; level++)
        pf_text_bytes(writer->out, "  ", 2);
}

void pf_json_put_key(pf_json_writer *writer, const char *key)
{
    if (writer->has_items)
        pf_text_add(writer->out, writer->one_line_depth ? ", " : ",");
    if (writer->depth && !writer->one_line_depth)
        new_line(writer);
    writer->has_items = true;
    if (key) {
        pf_text_quote(writer->out, key);
        pf_text_add(writer->out, ": ");
    }
}

void pf_json_begin(pf_json_writer *writer, const char *key, char bracket)
{
    pf_json_put_key(writer, key);
    pf_text_bytes(writer->out, &bracket, 1);
    writer->depth++;
    writer->one_line_depth += writer->one_line_depth > 0;
    writer->has_items = false;
}

void pf_json_begin_line(pf_json_writer *writer, const char *key, char bracket)
{
    pf_json_begin(writer, key, bracket);
    writer->one_line_depth += writer->one_line_depth == 0;
}

void pf_json_end(pf_json_writer *writer, char bracket)
{
    writer->depth--;
    if (writer->one_line_depth)
        writer->one_line_depth--;
    else if (writer->has_items)
        new_line(writer);
    pf_text_bytes(writer->out, &bracket, 1);
    writer->has_items = true;
}

void pf_json_put_bool(pf_json_writer *writer, const char *key, bool value)
{
    pf_json_put_key(writer, key);
    pf_text_add(writer->out, value ? "true" : "false");
}

void pf_json_put_double(pf_json_writer *writer, const char *key, double value)
{
    pf_json_put_key(writer, key);
    pf_text_double(writer->out, value);
}

void pf_json_put_float(pf_json_writer *writer, const char *key, float value)
{
    pf_json_put_key(writer, key);
    pf_text_float(writer->out, value);
}

void pf_json_put_floats(pf_json_writer *writer, const char *key, const float *values, int count)
{
    pf_json_begin_line(writer, key, '[');
    pf_text_floats(writer->out, values, count, ", ");
    pf_json_end(writer, ']');
}

void pf_json_put_string(pf_json_writer *writer, const char *key, const char *value)
{
    if (!value)
        return;
    pf_json_put_key(writer, key);
    pf_text_quote(writer->out, value);
}
