/* The frame's own panels, with what each remembers. All of that starts zeroed. */
#ifndef PF_EDITOR_PANELS_PANELS_H
#define PF_EDITOR_PANELS_PANELS_H

#include "editor/editor.h"
#include "editor/panels/outline.h"
#include "ui/column.h"
#include "ui/widgets.h"

#define PF_TIME_PANEL_HEIGHT 72.0f

typedef struct pf_outliner {
    pf_outline_list outline;
    char filter[PF_OUTLINE_FILTER_CAPACITY];
    bool renaming;
    pf_outline_row renamed;
    int revealed_joint;
} pf_outliner;

/* The kind of thing that was selected last. */
typedef enum pf_subject {
    PF_SUBJECT_JOINT,
    PF_SUBJECT_KEY,
    PF_SUBJECT_TAKE,
    PF_SUBJECT_CONTROL,
    PF_SUBJECT_CLIP,
    PF_SUBJECT_OSCILLATOR,
    PF_SUBJECT_COUNT
} pf_subject;

typedef struct pf_channel_box {
    pf_subject subject, shown_first;
    pf_selection followed; /* without its joints */
    int followed_clip_count, followed_joint;
    pf_vec3 angles; /* as last shown, so that they stay continuous */
    pf_pose *pose;
    unsigned pose_changes; /* the session's, when `pose` was evaluated */
    double clip_time;      /* to take a pose from */
    bool shows_limits;
} pf_channel_box;

typedef struct pf_span_of_time {
    double from, to;
} pf_span_of_time;

typedef enum pf_slider_drag {
    PF_SLIDER_SCRUBS,
    PF_SLIDER_SELECTS,
    PF_SLIDER_MOVES,
    PF_SLIDER_SCALES_START,
    PF_SLIDER_SCALES_END
} pf_slider_drag;

typedef struct pf_time_slider {
    bool has_selection;
    pf_span_of_time selection;
    pf_slider_drag drag;
    bool is_held;
    pf_span_of_time range_at_press, selection_at_press;
    double whole_at_press; /* seconds that the range bar spans */
} pf_time_slider;

typedef struct pf_oscillator_panel {
    char preset_name[PF_OUTLINE_FILTER_CAPACITY];
} pf_oscillator_panel;

typedef struct pf_script_panel {
    char line[PF_TEXT_CAPACITY];
    int revealed; /* entries of the log */
    int recalled; /* the entry that Up and Down have reached, plus 1; or 0 */
} pf_script_panel;

void pf_outliner_panel(pf_editor *editor, pf_rect rect);
void pf_channel_box_panel(pf_editor *editor, pf_rect rect);
void pf_oscillators_panel(pf_editor *editor, pf_rect rect);
void pf_script_log_panel(pf_editor *editor, pf_rect rect);
void pf_time_panel(pf_editor *editor, pf_rect rect);

void pf_outliner_free(pf_outliner *outliner);

/* Notes what kind of thing has just been selected. Call it in every pass. */
void pf_channel_box_follow(pf_editor *editor);

/* Parts of those panels. */
void pf_joint_section(pf_editor *editor, pf_column *column);
void pf_morph_section(pf_editor *editor, pf_column *column);
void pf_oscillator_section(pf_editor *editor, pf_column *column);
void pf_time_slider_make(pf_editor *editor, pf_rect rect);

#endif
