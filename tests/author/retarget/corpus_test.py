"""Real motions on real characters. POSEFIELD_EVERY_PAIR=1 measures the whole of every clip on every
character, and a name in place of 1 the pairs that it is part of."""

import json
import math
import os

from support.programs import ProgramTest, corpus, main
from support.retargeting import AS_IS, FACES_BACK, Z_UP, Z_UP_FACES_BACK, Motion, compare, rig

HUMAN_IK = rig("{side}{part}", "UpLeg Leg Foot", "Arm ForeArm Hand")
BY_JOINT = rig("{side}{part}", "Hip Knee Ankle", "Shoulder Elbow Wrist")
DAZ = rig("{side}{part}", "Thigh Shin Foot", "Shldr ForeArm Hand", "lr")
KNIGHT = rig("{part}.{side}", "upperleg lowerleg foot", "upperarm lowerarm wrist", "lr")
ROBOT = rig("{part}.{side}", "UpperLeg LowerLeg Foot", "UpperArm LowerArm Palm2", "LR")
CESIUM = rig("leg_joint_{side}_{part}", "1 2 3", "", "LR")[:2] + [
    [f"Skeleton_arm_joint_{end}" for end in ends.split()]
    for ends in ("L__4_ L__3_ L__2_", "R R__2_ R__3_")]
FIGURE = [[f"{limb}_joint_{side}_{i}" for i in "123"] for limb in ("leg", "arm") for side in "LR"]
PAB = [[name.replace("LeftHand", "Lefthand") for name in limb] for limb in HUMAN_IK]

# The file, its limbs, and how it lies.
MOTIONS = {
    "walk": ("bvh/cmu_12_01_walk.bvh", HUMAN_IK, AS_IS),
    "dance": ("bvh/cmu_05_20_dance.bvh", HUMAN_IK, AS_IS),
    "long take": ("bvh/cmu_14_08.bvh", HUMAN_IK, AS_IS),
    "kick": ("bvh/cmu_10_01_soccer_kick.bvh", DAZ, AS_IS),
    "twist": ("bvh/cmu_85_02_jump_twist.bvh", DAZ, AS_IS),
    "pirouette": ("bvh/threejs_pirouette.bvh", DAZ, AS_IS),
    "moonwalk": ("bvh/cmu_131_01_mj_walk.bvh", BY_JOINT, AS_IS),
    "boxing": ("bvh/boxing_toes.bvh", BY_JOINT, AS_IS),
    "xsens": ("bvh/xsens_style.bvh", BY_JOINT, AS_IS),
    "rokoko": ("bvh/rokoko_dance.bvh", HUMAN_IK, AS_IS),
    "jumping": ("bvh/fair_jumping.bvh", HUMAN_IK, Z_UP),
    "orders": ("bvh/mixed_orders.bvh", HUMAN_IK, Z_UP_FACES_BACK),
    "video": ("bvh/video2bvh_zup.bvh", HUMAN_IK, Z_UP),
    "zombie": ("bvh/makehuman_zombie.bvh",
               rig("{part}_{side}", "UpLeg LoLeg Foot", "UpArm LoArm Hand", "LR"), Z_UP),
    "pose": ("bvh/makehuman_pose.bvh",
             rig("{part}.{side}", "upperleg01 lowerleg01 foot", "upperarm01 lowerarm01 wrist", "LR"),
             Z_UP),
    "run": ("fbx/pab_run.fbx", PAB, AS_IS),
    "collada": ("fbx/pab_walk.dae", PAB, AS_IS),
    "knight": ("gltf/KayKit_Knight.glb", KNIGHT, AS_IS),
    "robot": ("gltf/RobotExpressive.glb", ROBOT, AS_IS),
    "cesium": ("gltf/CesiumMan.glb", CESIUM, AS_IS),
    "figure": ("gltf/RiggedFigure.glb", FIGURE, AS_IS),
    "vrma": ("gltf/test.vrma", rig("{side}{part}", "UpperLeg LowerLeg Foot", "UpperArm LowerArm Hand",
                                   ("left", "right")), AS_IS),
}
CHARACTERS = {
    "knight": ("gltf/KayKit_Knight.glb", KNIGHT, AS_IS),
    "robot": ("gltf/RobotExpressive.glb", ROBOT, AS_IS),
    "cesium": ("gltf/CesiumMan.glb", CESIUM, AS_IS),
    "figure": ("gltf/RiggedFigure.glb", FIGURE, AS_IS),
    "godette": ("gltf/godette.vrm",
                rig("{part}.{side}_Armature", "thigh shin foot", "upper_arm lowerarm hand", "lr"),
                FACES_BACK),
    "nodes": ("gltf/VRMC_vrm_expressions_isBinary_Overrides.vrm",
              rig("{part}.{side}", "UpperLeg LowerLeg Foot", "UpperArm LowerArm Hand", "LR"), AS_IS),
    "seed": ("fbx/seedsan.fbx",
             rig("{part}.{side}", "thigh shin foot", "upper_arm forearm hand", "LR"), Z_UP),
}
# The motion, its clip if it has several, and the character.
FEW = [("walk", None, "knight"), ("kick", None, "robot"), ("jumping", None, "cesium"),
       ("moonwalk", None, "godette"),
       ("robot", "Jump", "knight"),  # the feet leave the floor from legs that stretch
       ("robot", "Walking", "figure"),  # on the spot, with a morph track before the others
       ("robot", "Death", "knight"),  # a stout body lies down
       ("robot", "Death", "godette"),  # on a backpack
       ("knight", "Sit_Floor_Down", "robot"),  # arms that are too long to sit with
       ("knight", "Death_B_Pose", "robot"),  # and feet too long to lie prone with
       ("knight", "1H_Ranged_Aiming", "cesium"),  # wide hips tilt over a straight leg
       ("knight", "Walking_A", "cesium")]

STILL = 0.01  # legs a second: a foot that is this slow does not slide, however still the source's
NO_BODY = ("nodes",)  # its only meshes are signs above its head


class CorpusTest(ProgramTest):
    def clips_of(self, motion):
        clips = json.loads(self.posefield("info", "--json", corpus(MOTIONS[motion][0])).stdout)["clips"]
        return {clip["name"]: clip for clip in clips}

    def rest_of(self, body):
        path, limbs, upright = CHARACTERS[body]
        self.write("rest.posefield", {
            "posefield": 1, "character": str(corpus(path)),
            "controls": [{"name": "still", "dimensions": 2, "keys": [{"name": "rest", "at": [0, 0]}]}]})
        return Motion(self.sample("rest.posefield", "--time", 0, "--bounds"), limbs, upright)

    def retargeted(self, motion, clip, body, times):
        """Through a scene that attaches the one clip, since --attach would retarget them all."""
        path, limbs, upright = CHARACTERS[body]
        self.write("pair.posefield", {"posefield": 2, "character": str(corpus(path)), "clips": [
            {"name": "moved", "file": str(corpus(MOTIONS[motion][0])), "clip": clip}]})
        lines = self.sample("pair.posefield", "--clip", "moved", "--time", times,
                            *["--bounds"] * (body not in NO_BODY))
        return Motion(lines, limbs, upright)

    def check(self, motion, clip, seconds, rests):
        path, limbs, upright = MOTIONS[motion]
        end = min(clip["start"] + clip["duration"], seconds)
        times = ",".join(f"{frame / 30:.6f}" for frame in range(end > 0.1, int(end * 30) + 1))
        source = Motion(self.sample(corpus(path), "--clip", clip["name"], "--time", times), limbs, upright)
        for body, rest in rests.items():
            with self.subTest(motion=motion, clip=clip["name"], character=body):
                found = compare(source, self.retargeted(motion, clip["name"], body, times), rest)
                print(f"{motion:9} {clip['name']:32} {body:7} {found.degrees:4.1f} degrees, "
                      f"stretch {found.stretch:.4f}, slide {found.slide:.3f} of {found.source_slide:.3f}, "
                      f"sink {found.sink:6.3f}")
                self.assertLess(found.degrees, 8)
                self.assertLess(found.stretch, 0.002)
                self.assertLessEqual(found.slide, max(1.5 * found.source_slide, STILL))
                self.assertLess(found.sink, 0.01)

    def test_limbs_follow_feet_stay_and_nothing_sinks(self):
        every = os.environ.get("POSEFIELD_EVERY_PAIR")
        pairs = [(motion, None, body) for motion in MOTIONS for body in CHARACTERS
                 if motion != body and every in ("1", motion, body)] if every else FEW
        rests = {body: self.rest_of(body) for body in {body for _, _, body in pairs}}
        for motion in dict.fromkeys(motion for motion, _, _ in pairs):
            for name, clip in self.clips_of(motion).items():
                bodies = [body for each, wanted, body in pairs if each == motion and wanted in (None, name)]
                if bodies:
                    self.check(motion, clip, math.inf if every else 3, {body: rests[body] for body in bodies})

    def test_a_cycle_still_ends_as_it_starts(self):
        for clip, body in (("Running_B", "robot"), ("2H_Melee_Attack_Spinning", "cesium")):
            result = self.retargeted("knight", clip, body, f"0,{self.clips_of('knight')[clip]['duration']}")
            for first, last in zip(*(sum(frame, []) for frame in result.frames)):
                self.assertLess(math.dist(first, last), 0.005 * result.leg)


if __name__ == "__main__":
    main()
