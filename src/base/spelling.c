#include "base/spelling.h"

#include <string.h>

enum {
    LONGEST_WORD = 40,
    SHORTEST_ABBREVIATION = 3
};

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Letters added, dropped, changed or swapped with a neighbour. */
static int count_slips(const char *a, int a_length, const char *b, int b_length)
{
    int slips[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            int best = i + j;
            if (i && j)
                best = least(least(slips[i - 1][j], slips[i][j - 1]) + 1,
                             slips[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, slips[i - 2][j - 2] + 1);
            slips[i][j] = best;
        }
    return slips[a_length][b_length];
}

void pf_spelling_offer(pf_spelling *spelling, const char *word)
{
    size_t typed_length = strlen(spelling->typed), length = strlen(word);
    if (typed_length > LONGEST_WORD || length > LONGEST_WORD)
        return;
    int allowed = 1 + (int)typed_length / 5;
    int slips = count_slips(spelling->typed, (int)typed_length, word, (int)length);
    if (typed_length >= SHORTEST_ABBREVIATION && strncmp(spelling->typed, word, typed_length) == 0)
        slips = least(slips, allowed);
    if (slips <= allowed && (!spelling->best || slips < spelling->slips)) {
        spelling->best = word;
        spelling->slips = slips;
    }
}
