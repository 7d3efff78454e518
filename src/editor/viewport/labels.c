#include "editor/viewport/labels.h"

#include "base/array.h"

/* The best first. Below is least easily mistaken for a neighbour's, and keeps off the character. */
static const pf_point sides[] = {{0, 1},    {0, -1},    {1, 0},     {-1, 0},
                                 {0.6f, 1}, {-0.6f, 1}, {0.6f, -1}, {-0.6f, -1}};

static bool overlaps(pf_rect a, pf_rect b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static bool is_free(const pf_labels *labels, pf_rect rect)
{
    if (!pf_rect_contains(labels->bounds, (pf_point){rect.x, rect.y}) ||
        !pf_rect_contains(labels->bounds, (pf_point){rect.x + rect.width, rect.y + rect.height}))
        return false;
    for (int i = 0; i < labels->count; i++)
        if (overlaps(rect, labels->placed[i]))
            return false;
    float side = 2 * labels->clearance;
    for (int i = 0; i < labels->marker_count; i++)
        if (overlaps(rect, pf_rect_around(labels->markers[i], side, side)))
            return false;
    return true;
}

static bool try_side(pf_labels *labels, pf_point marker, pf_point size, pf_point side, float gap,
                     pf_rect *place)
{
    pf_point center = {marker.x + side.x * (gap + size.x / 2),
                       marker.y + side.y * (gap + size.y / 2)};
    *place = pf_rect_around(center, size.x, size.y);
    if (!is_free(labels, *place))
        return false;
    labels->placed[labels->count++] = *place;
    return true;
}

bool pf_labels_place(pf_labels *labels, pf_point marker, pf_point size, int steps, pf_rect *place)
{
    float gap = labels->clearance + 1 + (float)steps * size.y;
    for (int i = 0; labels->count < PF_MAX_LABELS && i < PF_COUNT(sides); i++)
        if (try_side(labels, marker, size, sides[i], gap, place))
            return true;
    return false;
}
