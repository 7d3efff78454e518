/* A player: one character in a game, playing a scene that was made in the editor.
 *
 * Players share their scene, and each belongs to one thread at a time. Nothing after
 * pf_player_create allocates. Settings show at the next step or seek, and a control's number that
 * is out of range is ignored. */
#ifndef POSEFIELD_PLAYER_H
#define POSEFIELD_PLAYER_H

#include <posefield/pose.h>
#include <posefield/scene.h>

typedef struct pf_player pf_player;

/* Starts at time 0 with the scene's own takes playing. Edit only copies of the scene afterwards. */
PF_API pf_status pf_player_create(const pf_scene *scene, pf_player **player, pf_error *error);
PF_API void pf_player_destroy(pf_player *player);

/* Takes a ball over from its take, in the control's space; and gives it back. */
PF_API void pf_player_set_ball(pf_player *player, int control, pf_vec3 ball);
PF_API void pf_player_release_ball(pf_player *player, int control);

/* Where a ball was at the last step or seek, live or on its take. */
PF_API pf_vec3 pf_player_ball(const pf_player *player, int control);

/* A layer's weight, from 0 to 1. */
PF_API void pf_player_set_weight(pf_player *player, int control, float weight);

/* Plays over a pose of the game's own, which has the scene's counts and is read at every step.
 * NULL, as at first, plays over the rest pose. */
PF_API void pf_player_set_base(pf_player *player, const pf_pose *base);

/* At first the performance holds its end. Looping, it starts again and root motion adds up. */
PF_API void pf_player_set_looping(pf_player *player, bool looping);

/* Moves time on. Balls travel straight from where they were to where they are now set. */
PF_API void pf_player_step(pf_player *player, double seconds);

/* Jumps to a time, with any live balls at rest where they are. */
PF_API void pf_player_seek(pf_player *player, double time);

PF_API double pf_player_time(const pf_player *player);

/* The local pose, on the spot: root motion is not in it. The pointer lasts as long as the player.
 */
PF_API const pf_pose *pf_player_pose(const pf_player *player);

/* That pose's matrix for each joint, good until the next step or seek. */
PF_API const pf_mat4 *pf_player_model_matrices(pf_player *player);

/* Writes pf_scene_skin_joint_count matrices, in the order of the source file's skin. */
PF_API void pf_player_skinning_matrices(pf_player *player, int skin, pf_mat4 *matrices);

/* Where travel has put the character. This before a model matrix gives the editor's world. */
PF_API pf_transform pf_player_root(const pf_player *player);

/* How far the last step moved and turned it, as seen from where it stood before. */
PF_API pf_transform pf_player_root_motion(const pf_player *player);

#endif
