/* Which key does what. Maya's defaults, where Maya has one. */
#ifndef PF_EDITOR_KEYMAP_H
#define PF_EDITOR_KEYMAP_H

#include "editor/editor.h"

typedef struct pf_binding {
    int key; /* 0 for an action without one */
    unsigned modifiers;
    const char *line;  /* see editor/actions.h */
    const char *title; /* if the action's own would not do */
} pf_binding;

int pf_binding_count(void);
pf_binding pf_binding_at(int index);

typedef struct pf_keys_text {
    char text[32];
} pf_keys_text;

/* Such as "Ctrl+K". The second is that of the line's first binding, or empty. */
pf_keys_text pf_binding_keys(pf_binding binding);
pf_keys_text pf_keymap_keys(const char *line);

/* Runs the action of this pass's key, unless something else has taken the key. */
void pf_keymap_apply(pf_editor *editor);

#endif
