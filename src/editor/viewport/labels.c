#include "editor/viewport/labels.h"

#include "base/array.h"

/* For a marker to the right of and above the middle; the best first. */
static const pf_point sides[] = {{1, 0},  {0, -1},  {1, -1}, {0, 1},
                                 {-1, 0}, {-1, -1}, {1, 1},  {-1, 1}};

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

bool pf_labels_place(pf_labels *labels, pf_point marker, pf_point middle, pf_point size,
                     pf_rect *place)
{
    float right = marker.x >= middle.x ? 1 : -1, down = marker.y <= middle.y ? 1 : -1;
    float gap = labels->clearance + 1;
    for (int i = 0; labels->count < PF_MAX_LABELS && i < PF_COUNT(sides); i++) {
        pf_point center = {marker.x + right * sides[i].x * (gap + size.x / 2),
                           marker.y + down * sides[i].y * (gap + size.y / 2)};
        *place = pf_rect_around(center, size.x, size.y);
        if (is_free(labels, *place)) {
            labels->placed[labels->count++] = *place;
            return true;
        }
    }
    return false;
}
