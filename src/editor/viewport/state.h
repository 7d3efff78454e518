/* What the viewport and its panels remember. */
#ifndef PF_EDITOR_VIEWPORT_STATE_H
#define PF_EDITOR_VIEWPORT_STATE_H

#include "editor/graph/graph.h"
#include "editor/pad/pad.h"
#include "editor/studio/retime.h"
#include "editor/viewport/gizmo.h"
#include "editor/viewport/picking.h"
#include "editor/viewport/viewport.h"

typedef enum pf_tool {
    PF_TOOL_SELECT,
    PF_TOOL_MOVE,
    PF_TOOL_ROTATE,
    PF_TOOL_SCALE,
    PF_TOOL_IK,
    PF_TOOL_GRAB
} pf_tool;

/* Things that are on or off. */
typedef enum pf_switch {
    PF_SHOW_JOINTS,
    PF_SHOW_HELPERS,
    PF_SHOW_MARKERS,
    PF_SHOW_GRID,
    PF_SHOW_TRAILS,
    PF_SHOW_ONION,
    PF_SHOW_PATH,
    PF_FOLLOW_TRAVEL,
    PF_SNAP,
    PF_WORLD_AXES,
    PF_GRAB_EXACTLY,
    PF_SWITCH_COUNT
} pf_switch;

typedef enum pf_drag_kind {
    PF_DRAG_NONE,
    PF_DRAG_BALL,
    PF_DRAG_MARKER,
    PF_DRAG_PATH,
    PF_DRAG_GIZMO,
    PF_DRAG_GRAB,
    PF_DRAG_EXACT_GRAB,
    PF_DRAG_MARQUEE,
    PF_DRAG_CAMERA
} pf_drag_kind;

/* What the pointer is over, or has hold of. */
typedef struct pf_drag {
    pf_drag_kind kind;
    int control;
    int item;          /* a key or a joint */
    double time;       /* of a point on a path */
    pf_vec3 start, at; /* in the control's space */
    pf_point offset;   /* from the pointer to the middle of what it holds */
    pf_point pointer;  /* at the last event */
    pf_gizmo gizmo;    /* as it was at the press */
    pf_handle handle;
    float angle;  /* turned so far round a ring */
    pf_quat roll; /* turned so far by the trackball */
} pf_drag;

/* What was under a right click. */
typedef struct pf_context {
    pf_drag item;
    pf_pick pick;
} pf_context;

enum {
    PF_GHOST_COUNT = PF_SPARE_POSES - 1
};

struct pf_viewport {
    pf_ui *ui;
    pf_session *session;
    pf_recorder recorder;
    int stick_controls[PF_STICK_COUNT];
    pf_shown shown;

    pf_lens lens;
    pf_vec3 carried; /* how far the camera and the controls have gone along with the character */
    float ground;
    unsigned documents;
    const pf_character *framed; /* held; NULL until the camera has been aimed at it */
    int framed_controls;
    pf_screen fitted; /* the size at which all was framed; zero once the camera is moved by hand */

    pf_tool tool;
    pf_shading shading;
    bool switches[PF_SWITCH_COUNT];
    bool shows_feet;     /* set by the Motion panel, for the frame that it is made in */
    double nudge_radius; /* seconds */
    pf_drag drag;
    pf_context context;
    pf_pick clicked; /* what the last selecting click landed on */

    pf_pad pad;
    pf_graph graph;
    pf_retime retime;

    const char *help;
    PF_ARRAY(pf_view) views;
    pf_ghost ghosts[PF_GHOST_COUNT];
};

/* Brings `shown` up to date, and the camera along with it. False if memory runs out. */
bool pf_viewport_refresh(pf_viewport *viewport);

/* Asks for a picture that fills `rect` in this frame, and draws it there. */
void pf_viewport_draw_view(pf_viewport *viewport, pf_rect rect, pf_view view);

const char *pf_viewport_joint_name(const pf_viewport *viewport, int joint);

/* Abandons whatever the pointer has hold of, and any take in progress. */
void pf_viewport_cancel(pf_viewport *viewport);

/* A flat button for an action: its icon, or else `label`. */
void pf_viewport_button(pf_viewport *viewport, pf_rect rect, const char *name, const char *label);

#endif
