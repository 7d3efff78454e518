/* The colours of what is drawn over the picture. */
#ifndef PF_EDITOR_VIEWPORT_COLORS_H
#define PF_EDITOR_VIEWPORT_COLORS_H

#include "ui/draw.h"
#include "ui/theme.h"

#define PF_COLOR_OUTLINE 0x101114b0U /* round handles, so that they show on any background */
#define PF_COLOR_PLATE 0x141518b8U   /* behind text */
#define PF_COLOR_LIT 0xfff3b0ffU     /* the handle under the pointer */
#define PF_COLOR_BONE 0xaab4c8d0U
#define PF_COLOR_LEAD 0x6bf5b0ffU /* the joint selected last */
#define PF_COLOR_CHAIN 0xc79bf2ffU
#define PF_COLOR_PATH 0xe8a9a0ffU
#define PF_COLOR_PAST 0x6cb4f0ffU
#define PF_COLOR_FUTURE 0x8fd98affU

static inline pf_color pf_axis_color(int axis)
{
    return axis == 0 ? PF_COLOR_X : axis == 1 ? PF_COLOR_Y : PF_COLOR_Z;
}

#endif
