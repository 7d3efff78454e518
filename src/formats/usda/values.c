/* How USD text spells values. */
#include "formats/usda/usda.h"

static void separate(pf_text *out, int place)
{
    if (place)
        pf_text_bytes(out, ", ", 2);
}

void pf_usda_string(pf_text *out, int place, const char *string)
{
    separate(out, place);
    pf_text_add(out, "\"");
    while (*string) {
        size_t plain = 0;
        while ((unsigned char)string[plain] >= ' ' && string[plain] != '"' && string[plain] != '\\')
            plain++;
        pf_text_bytes(out, string, plain);
        string += plain;
        if (*string)
            pf_text_format(out, "\\%03o", (unsigned char)*string++);
    }
    pf_text_add(out, "\"");
}

void pf_usda_tuple(pf_text *out, int place, const float *values, int count)
{
    separate(out, place);
    pf_text_bytes(out, "(", 1);
    pf_text_floats(out, values, count, ", ");
    pf_text_bytes(out, ")", 1);
}

void pf_usda_vector(pf_text *out, int place, pf_vec3 vector)
{
    pf_usda_tuple(out, place, (float[]){vector.x, vector.y, vector.z}, 3);
}

void pf_usda_rotation(pf_text *out, int place, pf_quat rotation)
{
    pf_usda_tuple(out, place, (float[]){rotation.w, rotation.x, rotation.y, rotation.z}, 4);
}

/* USD multiplies row vectors, so its rows are our columns. */
void pf_usda_matrix(pf_text *out, int place, const pf_mat4 *matrix)
{
    separate(out, place);
    pf_text_add(out, "(");
    for (int column = 0; column < 4; column++)
        pf_usda_tuple(out, column, matrix->m + 4 * column, 4);
    pf_text_add(out, ")");
}

void pf_usda_number(pf_text *out, int place, float value)
{
    separate(out, place);
    pf_text_float(out, value);
}

void pf_usda_whole(pf_text *out, int place, long value)
{
    separate(out, place);
    pf_text_double(out, (double)value);
}
