/* The interface's typeface: glyphs from FreeType, packed into one atlas as they are needed. */
#ifndef PF_UI_FONT_H
#define PF_UI_FONT_H

#include <posefield/core.h>

#include <stdint.h>

typedef enum pf_face {
    PF_FACE_REGULAR, /* 13 points */
    PF_FACE_BOLD,
    PF_FACE_SMALL, /* 11 points */
    PF_FACE_TITLE, /* 17 points */
    PF_FACE_HUGE,  /* 64 points */
    PF_FACE_COUNT
} pf_face;

/* In pixels. */
typedef struct pf_glyph {
    float advance;
    int left, top;           /* from the pen on the baseline, with y up */
    int x, y, width, height; /* in the atlas */
} pf_glyph;

/* One byte of coverage for each pixel. */
typedef struct pf_atlas {
    unsigned char *pixels;
    int side;
    int used_rows;
    unsigned version; /* changes with the pixels */
} pf_atlas;

typedef struct pf_font pf_font;

pf_status pf_font_create(pf_font **font, pf_error *error);
void pf_font_destroy(pf_font *font);

/* Call before a frame. Glyphs from earlier frames may move. */
void pf_font_begin(pf_font *font, float scale);

/* `shift`, from 0 to below 1, is how far the pen is past a whole pixel. */
pf_glyph pf_font_glyph(pf_font *font, pf_face face, uint32_t character, float shift);
float pf_font_cap_height(const pf_font *font, pf_face face); /* in pixels */
const pf_atlas *pf_font_atlas(const pf_font *font);

/* Reads one character and moves past it. Bytes that are not UTF-8 give U+FFFD. */
uint32_t pf_utf8_next(const char **text);

#endif
