/* Guessing which word a slip of the fingers was meant to be. */
#ifndef PF_BASE_SPELLING_H
#define PF_BASE_SPELLING_H

/* Set `typed`, offer each known word, and then read `best`, which stays NULL if none is close. */
typedef struct pf_spelling {
    const char *typed;
    const char *best;
    int slips;
} pf_spelling;

void pf_spelling_offer(pf_spelling *spelling, const char *word);

#endif
