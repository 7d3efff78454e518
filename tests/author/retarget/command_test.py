"""Retargeting through the command line, between bodies that are made here."""

import json
import math

from support.gltf_files import Gltf, shift, turn as quaternion
from support.humanoids import NAMINGS, bvh, flesh, gltf, hang, limbs_of, names_of, turn
from support.poses import PoseTest, by_name
from support.programs import main
from support.retargeting import AS_IS, FACES_BACK, Z_UP, Motion, angle, compare, sub

SHORT = dict(leg=0.5, arm=0.7, width=0.15, unit=100)
TIMES = ("--time", ",".join(str(frame / 20) for frame in range(11)))


class Bodies(PoseTest):
    def setUp(self):
        super().setUp()
        self.write("hero.bvh", bvh("unreal", "A", frames=1, **SHORT))
        self.write("squat.bvh", bvh("mixamo"))

    def motion(self, naming, *arguments, upright=AS_IS):
        return Motion(self.sample(*arguments, *TIMES), limbs_of(naming), upright)

    def assert_follows(self, source, result, degrees=0.5):
        figures = compare(source, result, self.motion("unreal", "hero.bvh"))
        self.assertLess(figures.degrees, degrees)
        self.assertLess(figures.stretch, 1e-4)
        return figures

    def humanoid(self, path):
        return json.loads(self.posefield("info", "--json", path).stdout)["humanoid"]

    def run_script(self, *lines):
        return self.posefield("run", "-", input="\n".join(lines) + "\n")


class Clips(Bodies):
    def attached(self, *options):
        return self.motion("unreal", "hero.bvh", "--attach", "clip.bvh", "--clip", "clip", *options)

    def test_every_naming_and_none_gives_the_same_map(self):
        for naming in [*NAMINGS, 1, 2]:
            with self.subTest(naming):
                self.write("clip.bvh", bvh(naming, "A", frames=1))
                found = self.humanoid("clip.bvh")
                names = names_of(naming)
                expected = {bone: names[bone, 0] for bone in ("hips", "spine", "chest", "neck", "head")}
                for part, bone in dict(collar="Shoulder", arm="UpperArm", forearm="LowerArm", hand="Hand",
                                       thigh="UpperLeg", shin="LowerLeg", foot="Foot", toe="Toes").items():
                    expected |= {"left" + bone: names[part, 1], "right" + bone: names[part, -1]}
                self.assertEqual(found, expected)

    def test_unit_up_facing_and_stance_are_made_up_for(self):
        for naming, upright, options in (
                ("mixamo", AS_IS, {}), ("daz", AS_IS, dict(stance="line", unit=39)),
                ("biped", Z_UP, dict(world=turn("x", 90))), (7, FACES_BACK, dict(world=turn("y", 180)))):
            with self.subTest(naming):
                self.write("clip.bvh", bvh(naming, **options))
                result = self.attached()
                figures = self.assert_follows(self.motion(naming, "clip.bvh", upright=upright), result)
                self.assertLess(figures.slide, 1e-3)
                for frame in range(len(result.frames)):
                    self.assertAlmostEqual(result.ankle(frame, 0)[1], 6, delta=0.1)

    def test_the_same_names_on_another_build_keep_the_characters_bones(self):
        self.write("clip.bvh", bvh("unreal", "T"))
        self.assert_follows(self.motion("unreal", "clip.bvh"), self.attached())

    def test_a_clip_on_its_own_rig_is_unchanged(self):
        self.write("clip.bvh", bvh("unreal", "A", **SHORT))
        self.assertEqual(self.sample("hero.bvh", "--attach", "clip.bvh", "--clip", 1, *TIMES),
                         self.sample("clip.bvh", *TIMES))

    def test_a_version_1_scene_plays_a_clip_of_its_own_rig_with_the_clips_own_numbers(self):
        self.write("clip.bvh", bvh("unreal", "A", **SHORT))
        self.write("old.posefield", {"posefield": 1, "character": "hero.bvh", "clip": "clip",
                                     "clips": [{"name": "clip", "file": "clip.bvh", "clip": "clip"}]})
        self.assert_same_poses(self.sample("old.posefield", *TIMES), self.sample("clip.bvh", *TIMES), 0)

    def test_nodes_that_wrap_each_bone_are_passed_over(self):
        file, number = gltf("mixamo")
        nodes = file["nodes"]
        for i in range(len(number)):
            wrappers = [{"name": nodes[child]["name"] + "_offset", "children": [child]}
                        for child in nodes[i].pop("children", [])]
            for wrapper in wrappers:
                hang(file, i, **wrapper)
        self.write("plain.glb", gltf("mixamo")[0].binary())
        self.write("wrapped.glb", file.binary())
        self.assertEqual(self.humanoid("wrapped.glb"), self.humanoid("plain.glb"))
        self.write("giant.bvh", bvh("mixamo", "A", leg=1.2, unit=100))
        plain, wrapped = (self.motion("mixamo", name, "--attach", "giant.bvh", "--clip", 0)
                          for name in ("plain.glb", "wrapped.glb"))
        self.assert_near(wrapped.frames[5][2][2], plain.frames[5][2][2], 1e-3)

    def test_props_do_not_mislead_a_map_by_shape(self):
        """Each is a chain of bones: what it hangs from, its first offset, and the others'."""
        sword = lambda side: (("hand", side), [0.08 * side, 0, 0], [[0, 0.05, 0.45]] * 2)
        scabbard = lambda side: (("hips", 0), [0.2 * side, 0, 0], [[0, -0.35, -0.2]] * 2)
        slung = lambda side: (("chest", 0), [0.08 * side, -0.1, -0.17], [[-0.15 * side, 0.4, 0]] * 2)
        shield = (("forearm", 1), [0.12, 0.08, 0], [[0, 0.1, 0]])
        hat = (("head", 0), [0, 0.25, 0], [[0, 0.1, 0]])
        plain = self.humanoid(self.write("plain.glb", gltf(3)[0].binary()))
        self.assertEqual(len(plain), 21)
        for props in ([sword(-1), shield], [sword(1), sword(-1)], [scabbard(1), scabbard(-1), slung(1)],
                      [slung(1), slung(-1), sword(-1), hat]):
            with self.subTest(props):
                file, number = gltf(3)
                for part, first, others in props:
                    joint = number[part]
                    for offset in (first, *others):
                        joint = hang(file, joint, name=f"os{len(file['nodes'])}", translation=offset)
                self.assertEqual(self.humanoid(self.write("armed.glb", file.binary())), plain)

    def test_a_head_on_a_body_without_a_spine_is_not_its_hips(self):
        file, number = gltf("unreal")
        nodes = file["nodes"]
        nodes[0]["name"] = "Body"
        nodes[0]["children"].remove(number["spine", 0])
        for part, offset in ((("head", 0), [0, 0.6, 0]), (("collar", 1), [0.03, 0.5, 0]), (("collar", -1), [-0.03, 0.5, 0])):
            nodes[number[part]]["translation"] = offset
            nodes[0]["children"].append(number[part])
        for part in ("spine", "chest", "neck"):
            nodes[number[part, 0]] = {"name": "unused"}
        found = self.humanoid(self.write("egg.glb", file.binary()))
        self.assertEqual((found["hips"], found.get("head")), ("Body", "head"))

    def test_numbered_fingers_are_told_apart_by_their_places(self):
        file, number = gltf("biped")
        # The little finger starts nearer to the thumb's base than the index finger does.
        for name, base, bone in (("7", [0.07, 0, -0.025], [0.02, 0, 0]), ("3", [0.1, 0, 0.03], [0.03, 0, 0]),
                                 ("5", [0.02, 0, 0], [0.02, 0, 0.025]), ("1", [0.09, 0, -0.01], [0.03, 0, 0]),
                                 ("4", [0.1, 0, 0.01], [0.03, 0, 0])):
            joint = number["hand", 1]
            for i, offset in enumerate((base, bone, bone)):
                joint = hang(file, joint, name=f"Bip01 L Finger{name}{i}", translation=offset)
        found = self.humanoid(self.write("hand.glb", file.binary()))
        bases = ["ThumbMetacarpal"] + [each + "Proximal" for each in ("Index", "Middle", "Ring", "Little")]
        self.assertEqual("".join(found["left" + base][-2] for base in bases), "53417")

    def test_a_tail_and_a_sword_swing_clear_of_the_floor_and_the_body_stays(self):
        file, number = gltf("unreal")
        tail = hang(file, number["hips", 0], name="tail", translation=[0, 0, -0.1])
        points = [[0.1, 0, 0], [-0.1, 0, 0.1], [0, 0, -0.1], [0, 0.9, -0.1], [0, 0.02, -0.2], [0.1, 0.9, -0.1]]
        file.add("skins", {"joints": [number["foot", 1], number["foot", -1], tail], "inverseBindMatrices": file.accessor(
            [shift(-0.09, -0.06, 0), shift(0.09, -0.06, 0), shift(0, -0.97, 0.1)])})
        file.add("meshes", {"primitives": [{"attributes": {
            "POSITION": file.accessor(points), "WEIGHTS_0": file.accessor([(1, 0, 0, 0)] * 6),
            "JOINTS_0": file.accessor([(i, 0, 0, 0) for i in (0, 1, 0, 2, 2, 2)], "B")}}]})
        file.add("meshes", {"primitives": [{"attributes": {
            "POSITION": file.accessor([[0, 0, 0], [1.3, 0, 0], [0, 0, 0.05]])}}]})
        file["scenes"][0]["nodes"].append(file.add("nodes", {"name": "skin", "mesh": 0, "skin": 0}))
        hang(file, number["hand", 1], name="sword", mesh=1)
        self.write("beast.glb", file.binary())
        lines = self.sample("beast.glb", "--attach", "squat.bvh", "--clip", 0, "--bounds", "--fps", 170)
        self.assertGreater(min(line["bounds"][0][1] for line in lines), -0.005)
        result = self.motion("unreal", "beast.glb", "--attach", "squat.bvh", "--clip", 0)
        self.assertLess(compare(self.motion("mixamo", "squat.bvh"), result, result).degrees, 0.5)
        for frame in range(len(result.frames)):
            self.assertAlmostEqual(result.ankle(frame, 0)[1], 0.06, delta=0.002)

    def test_a_loose_foot_stays_on_its_shin_between_frames(self):
        file, number = gltf("unreal")
        for side in (1, -1):
            foot = file["nodes"][number["foot", side]]
            file["nodes"][number["shin", side]]["children"] = []
            hang(file, number["shin", side], name=f"end{side}", translation=foot["translation"])
            foot["translation"] = [0.09 * side, 0.06, 0]
        file["scenes"][0]["nodes"] = [file.add("nodes", {
            "name": "root", "children": [0, number["foot", 1], number["foot", -1]]})]
        self.write("loose.glb", file.binary())
        self.write("jolt.bvh", bvh("mixamo", frames=3))
        for line in self.sample("loose.glb", "--attach", "jolt.bvh", "--clip", 0, "--fps", 700):
            joints = by_name(line)
            self.assert_near(joints["foot_l"]["position"], joints["end1"]["position"], 0.002)

    def test_long_arms_give_way_to_the_floor_even_if_the_hands_are_loose(self):
        for is_loose in (False, True):
            with self.subTest(is_loose=is_loose):
                file, number = gltf("unreal", arm=1.7)
                for side in (1, -1) * is_loose:
                    file["nodes"][number["forearm", side]].pop("children")
                    file["nodes"][number["hand", side]]["translation"] = [1.88 * side, 0.48, 0]
                    file["nodes"][0]["children"].append(number["hand", side])
                self.write("ape.glb", file.binary())
                self.write("hands.json", {"bone_map": [{"bone": "leftHand", "joint": "hand_l"},
                                                       {"bone": "rightHand", "joint": "hand_r"}]})
                result = self.motion("unreal", "ape.glb", "--attach", "squat.bvh", "--map", "hands.json", "--clip", 0)
                figures = compare(self.motion("mixamo", "squat.bvh"), result, result)
                self.assertLess(figures.degrees, 8)
                self.assertLess(figures.stretch, 1e-3)
                self.assertAlmostEqual(min(frame[2][2][1] for frame in result.frames), 0, delta=0.005)
                for frame in range(len(result.frames)):
                    self.assertAlmostEqual(result.ankle(frame, 0)[1], 0.06, delta=0.002)

    def test_arms_may_end_at_the_forearm_on_either_side_of_a_retargeting(self):
        file, number = gltf("unreal")
        for side in (1, -1):
            file["nodes"][number["forearm", side]].pop("children")
            file["nodes"][number["hand", side]] = {"name": f"spare{side}"}
        self.write("stumps.glb", file.binary())
        self.posefield("convert", "stumps.glb", "--attach", "squat.bvh", "-o", "moved.glb")
        result = self.motion("unreal", "hero.bvh", "--attach", "moved.glb", "--clip", "moved")
        self.assert_follows(self.motion("mixamo", "squat.bvh"), result)

    def test_sides_that_are_named_as_seen_from_the_front_are_swapped(self):
        source = self.motion("mixamo", "squat.bvh")
        for has_toes in (True, False):
            with self.subTest(has_toes=has_toes):
                file, number = gltf("unreal")
                for (part, side), node in number.items():
                    file["nodes"][node]["name"] = names_of("unreal")[part, -side]
                if not has_toes:
                    for side in (1, -1):
                        file["nodes"][number["foot", side]].pop("children")
                    flesh(file, {number["foot", side]: [0, -0.06, 0.1] for side in (1, -1)})
                self.write("mirror.glb", file.binary())
                self.assertEqual(self.humanoid("mirror.glb")["leftHand"], "hand_r")
                self.write("map.json", {"bone_map": [{"bone": "leftUpperArm", "joint": "upperarm_r"}]})
                lines = self.sample("mirror.glb", "--attach", "squat.bvh", "--map", "map.json", "--clip", 0, *TIMES)
                result = Motion(lines, [limbs_of("unreal")[limb ^ 1] for limb in range(4)])
                self.assertLess(compare(source, result, result).degrees, 0.5)

    def test_a_nameless_rig_that_hangs_from_its_chest_is_not_stood_on_its_hands(self):
        file, number = gltf("nameless")
        nodes, hips, spine, chest = file["nodes"], *(number[part, 0] for part in ("hips", "spine", "chest"))
        nodes[hips]["children"].remove(spine)
        nodes[spine].update(children=[hips], translation=[0, -0.2, 0])
        nodes[hips]["translation"], nodes[chest]["translation"] = [0, -0.12, 0], [0, 1.29, 0]
        nodes[chest]["children"].append(spine)
        file["scenes"][0]["nodes"] = [chest]
        flesh(file, {node: [0, -0.05, 0.05] for node in number.values()})
        self.write("puppet.glb", file.binary())
        result = self.motion("nameless", "puppet.glb", "--attach", "squat.bvh", "--clip", 0)
        self.assertLess(compare(self.motion("mixamo", "squat.bvh"), result, result).degrees, 0.5)

    def write_rigify(self, path):
        file, number = gltf("rigify")
        for part in ("hips", "spine", "chest"):
            node = file["nodes"][number[part, 0]]
            last = hang(file, 0 if part == "hips" else last, name=node["name"],
                        translation=node["translation"] if part != "hips" else [0, 0, 0])
            node["name"] = node["name"].replace("DEF", "ORG")
        file["nodes"][number["neck", 0]]["name"], file["nodes"][number["head", 0]]["name"] = "DEF-neck", "DEF-head"
        self.write(path, file.binary())

    def test_loose_limbs_of_the_same_names_do_not_make_two_rigs_one(self):
        self.write_rigify("rigify.glb")
        self.posefield("convert", "rigify.glb", "--attach", "squat.bvh", "-o", "clip.glb")
        file, number = gltf("rigify", leg=0.5)
        for part in ("hips", "spine", "chest", "neck", "head"):
            file["nodes"][number[part, 0]]["name"] = f"my {part}"
        self.write("other.glb", file.binary())
        result = self.motion("rigify", "other.glb", "--attach", "clip.glb", "--clip", "clip")
        self.assertLess(compare(self.motion("mixamo", "squat.bvh"), result, result).degrees, 0.5)
        for frame in range(len(result.frames)):
            self.assertAlmostEqual(result.ankle(frame, 0)[1], 0.06, delta=0.002)

    def test_a_rigify_spine_may_hang_apart_from_the_limbs_and_the_neck(self):
        self.write_rigify("rigify.glb")
        found = self.humanoid("rigify.glb")
        self.assertEqual([found.get(bone) for bone in ("hips", "spine", "chest", "neck", "head")],
                         ["DEF-spine", "DEF-spine.001", "DEF-spine.003", "DEF-neck", "DEF-head"])

    def test_a_striding_rest_keeps_its_floor_and_a_loose_prop_its_hand(self):
        file, number = gltf("biped")
        file["nodes"][0]["translation"] = [0, 0, 0]
        file["nodes"][number["thigh", 1]]["rotation"] = quaternion([1, 0, 0], -40)
        prop = file.add("nodes", {"name": "Bip01 Prop1", "translation": [0.8, 0.48, 0]})
        file["scenes"][0]["nodes"].append(prop)
        flesh(file, {number["foot", 1]: [0, -0.06, 0], number["foot", -1]: [0, -0.06, 0], prop: [2, 0, 0]})
        self.write("biped.glb", file.binary())
        for line in self.sample("biped.glb", "--attach", "squat.bvh", "--clip", 0, "--bounds", *TIMES):
            joints = by_name(line)
            self.assertGreater(line["bounds"][0][1], -0.98)
            self.assertAlmostEqual(joints["Bip01 R Foot"]["position"][1], -0.91, delta=0.01)
            self.assertAlmostEqual(math.dist(joints["Bip01 Prop1"]["position"], joints["Bip01 L Hand"]["position"]),
                                   0.06, delta=0.001)

    def test_a_wide_boot_on_a_shin_stays_out_of_the_floor(self):
        file, number = gltf("unreal")
        flesh(file, {number["foot", 1]: [0, -0.06, 0], number["foot", -1]: [0, -0.06, 0],
                     number["shin", 1]: [0, -0.41, 0.3]})
        self.write("boots.glb", file.binary())
        lines = self.sample("boots.glb", "--attach", "squat.bvh", "--clip", 0, "--bounds", *TIMES)
        self.assertGreater(min(line["bounds"][0][1] for line in lines), -0.005)

    def test_what_is_missing_is_named(self):
        self.write("clip.bvh", bvh("daz", omit=("arm",)))
        result = self.posefield("info", "hero.bvh", "--attach", "clip.bvh", status=1)
        self.assertIn("the motion's rig has no leftUpperArm, leftLowerArm, leftHand, rightUpperArm", result.stderr)

    def test_a_map_corrects_a_pair_and_a_stance_and_is_saved(self):
        self.write("clip.bvh", bvh("mixamo"))
        source = self.motion("mixamo", "clip.bvh")
        self.run_script("file.open hero.bvh", "clip.attach clip.bvh", "map.set leftLowerArm turn=0,0,30",
                        'map.set rightHand source=""', "map.save hero.json", "file.save hero.posefield")
        for result in (self.attached("--map", "hero.json"), self.motion("unreal", "hero.posefield", "--clip", "clip")):
            turns = [round(angle(a, b)) for a, b in zip(source.bones(4), result.bones(4))]
            self.assertEqual(turns, [0, 0, 0, 0, 0, 30, 0, 0])
        self.write("bad.json", {"bone_map": [{"bone": "elbow", "joint": "x"}]})
        self.assertIn('bad.json: bone_map[0]: "elbow" is no humanoid bone',
                      self.posefield("info", "hero.bvh", "--map", "bad.json", status=1).stderr)

    def test_learning_takes_clips_of_several_skeletons(self):
        self.write("other.bvh", bvh("daz", "line", frames=31))
        report = self.posefield("learn", "hero.bvh", "squat.bvh", "other.bvh", "--clip", "squat", "--clip", "other",
                                "--keys", 5, "-o", "both.posefield").stdout
        self.assertIn("from 52 frames", report)
        self.assert_follows(self.motion("mixamo", "squat.bvh"), self.motion("unreal", "both.posefield"), 4)


class Puppets(Bodies):
    def relink(self, scene, to="hero.bvh"):
        self.write("old.posefield", {"posefield": 2, "character": "squat.bvh", **scene})
        return self.run_script("file.open old.posefield", f"file.relink {to}", "file.save_as new.posefield")

    def saved(self):
        return json.loads((self.folder / "new.posefield").read_text())

    def test_a_learned_puppet_performs_on_another_character(self):
        self.posefield("learn", "squat.bvh", "--keys", 5, "-o", "old.posefield")
        self.run_script("file.open old.posefield", "file.relink hero.bvh", "file.save_as new.posefield")
        self.assert_follows(self.motion("mixamo", "old.posefield"), self.motion("unreal", "new.posefield"), 1)
        toes = [by_name(line)["ball_l"]["position"] for line in self.sample("new.posefield", *TIMES)]
        for toe in toes:  # the take's holds came along, and they hold the toe
            self.assert_near(toe[::2], toes[0][::2], 0.01)

    def test_a_played_clip_of_the_old_character_comes_along(self):
        self.relink({"layers": [{"name": "moves", "strips": [{"source": "squat"}]}]})
        self.assert_follows(self.motion("mixamo", "squat.bvh"), self.motion("unreal", "new.posefield"))

    def test_a_control_of_one_arm_stays_one_with_its_springs_and_limits(self):
        arm = "mixamorig:LeftArm"
        up = {"name": "up", "at": [0, 1], "pose": {arm: {"rotation": quaternion([0, 0, 1], 60)}}}
        self.relink({"controls": [{"name": "wave", "dimensions": 2, "joints": [arm],
                                   "keys": [{"name": "out", "at": [0, 0]}, up]}],
                     "follow_through": [{"joint": "mixamorig:LeftHand", "lag": 0.1}],
                     "contacts": [{"joint": "mixamorig:RightHand"}],
                     "limits": [{"joint": arm, "rz": {"max": 45}}]})
        scene = self.saved()
        self.assertEqual(scene["controls"][0]["joints"], ["upperarm_l"])
        self.assertEqual((scene["follow_through"][0]["joint"], scene["contacts"][0]["joint"]), ("hand_l", "hand_r"))
        for at, left, right in (("0,0", 0, -50), ("0,1", 45, -50)):
            joints = self.joints_at(0, "new.posefield", "--at", at)
            for side, degrees in (("l", left), ("r", right)):
                x, y, _ = sub(joints["lowerarm_" + side]["position"], joints["upperarm_" + side]["position"])
                self.assertAlmostEqual(math.degrees(math.atan2(y, abs(x))), degrees, delta=0.1)

    def test_an_oscillator_swings_the_same_way_on_other_axes(self):
        self.write("turned.bvh", bvh("unreal", world=turn("y", 90), frames=1))
        self.relink({"oscillators": [{"name": "nod", "joints": ["mixamorig:Neck"], "channel": "rx",
                                      "amplitude": 30, "movement": 1, "end": 1}]}, "turned.bvh")
        joints = self.joints_at(0.5, "new.posefield")
        self.assert_near(sub(joints["head"]["position"], joints["neck_01"]["position"]), [0.05, 0.0866, 0], 1e-4)

    def test_the_camera_and_guests_keep_their_places_about_the_body(self):
        self.write("turned.bvh", bvh("unreal", world=turn("y", 90), frames=1))
        ahead = {"file": "hero.bvh", "position": [0, 0, 1]}
        self.relink({"camera": {"yaw": 10, "follows": "mixamorig:Head"},
                     "guests": [{"name": "mask", "joint": "mixamorig:Neck", **ahead}, {"name": "foe", **ahead}]},
                    "turned.bvh")
        scene = self.saved()
        self.assertEqual((scene["camera"]["follows"], scene["camera"]["yaw"]), ("head", 100))
        self.assertEqual(scene["guests"][0]["joint"], "neck_01")
        for guest in scene["guests"]:
            self.assertLess(angle(guest["position"], [1, 0, 0]), 0.1)
            self.assert_near(quaternion([0, 1, 0], guest["rotation"][1]), quaternion([0, 1, 0], 90), 1e-3)

    def assert_points_alike(self, old, new, times):
        for time in times:
            ways = [sub(*(self.joints_at(time, scene)[name]["position"] for name in names))
                    for scene, names in (("old.posefield", old), ("new.posefield", new))]
            self.assertLess(angle(*ways), 0.1)

    def test_curves_stay_curves_or_are_reported(self):
        curves = [{"keys": []}, {"keys": [[0, 0], [1, -40]]}, {"keys": [[0, 0], [0.4, 70, "flat", "flat"], [1, 10]]}]
        tracks = [{"joint": "mixamorig:LeftArm", "channel": "rotation", "curves": curves},
                  {"joint": "mixamorig:Head", "channel": "translation", "curves": curves}]
        result = self.relink({"clips": [{"name": "wave", "tracks": tracks}],
                              "layers": [{"name": "moves", "strips": [{"source": "wave"}]}]})
        self.assertIn('clip "wave": the curves of "mixamorig:Head" cannot', result.stderr)
        kept, = [track for track in self.saved()["clips"][0]["tracks"] if track["joint"] == "upperarm_l"]
        self.assertEqual(kept["curves"], curves)
        self.assert_points_alike(("mixamorig:LeftForeArm", "mixamorig:LeftArm"), ("lowerarm_l", "upperarm_l"), (0.2, 0.7))

    def test_a_landing_turns_the_same_bone_or_is_reported(self):
        arm, rows = "mixamorig:LeftArm", [[0, 0, 0, 0], [1, 0, -0.5, 0.3]]
        keys = [{"name": "out", "at": [0, 0]},
                {"name": "up", "at": [0, 1], "pose": {arm: {"rotation": quaternion([0, 0, 1], 60)}}}]
        take = {"name": "grab", "path": [[0, 0, 0], [1, 0, 1]],
                "landing": [{"joint": arm, "turn": rows}, {"joint": "tail", "turn": rows}]}
        result = self.relink({"controls": [{"name": "wave", "dimensions": 2, "keys": keys, "takes": [take],
                                            "strips": [{"source": "grab"}]}]})
        self.assertIn('what a recorded grab added at "tail" does not fit', result.stderr)
        self.assertEqual([each["joint"] for each in self.saved()["controls"][0]["takes"][0]["landing"]], ["upperarm_l"])
        self.assert_points_alike(("mixamorig:LeftForeArm", arm), ("lowerarm_l", "upperarm_l"), (0.5, 1))

    def test_morphs_follow_their_names_onto_other_meshes(self):
        for name, naming, meshes in (("one.glb", "mixamo", {"face": ["smile", "blink", "horns"]}),
                                     ("two.glb", "unreal", {"lids": ["Blink"], "lips": ["pout", "smile"],
                                                            "teeth": ["smile"]})):
            file, number = gltf(naming)
            points = file.accessor([[0, 0, 0], [0.1, 0, 0], [0, 0.1, 0]])
            for mesh, targets in meshes.items():
                hang(file, number["head", 0], name=mesh, mesh=file.add("meshes", {
                    "extras": {"targetNames": targets},
                    "primitives": [{"attributes": {"POSITION": points}, "targets": [{"POSITION": points}] * len(targets)}]}))
            self.write(name, file.binary())
        keys = [{"name": "calm", "at": [0, 0]}, {"name": "glad", "at": [0, 1], "pose": {"face": {"weights": [1, 0.5, 0.25]}}}]
        result = self.relink({"character": "one.glb", "controls": [
            {"name": "mood", "dimensions": 2, "joints": ["face"], "keys": keys}]}, "two.glb")
        joints = self.joints_at(0, "new.posefield", "--at", "0,1")
        for mesh, weights in dict(lids=[0.5], lips=[0, 1], teeth=[1]).items():
            self.assert_near(joints[mesh]["weights"], weights)
        self.assertIn('has no morph target "horns";', result.stderr)
        self.assertNotIn("face", result.stderr)

    def test_a_character_that_shares_no_joint_is_reported(self):
        self.write("rock.glb", Gltf([{"name": "rock"}]).binary())
        key = {"name": "a", "at": [0, 0], "pose": {"mixamorig:Head": {"rotation": quaternion([1, 0, 0], 9)}}}
        result = self.relink({"controls": [{"name": "body", "dimensions": 2, "keys": [key]}]}, "rock.glb")
        self.assertIn("shares no joint", result.stderr)
        self.assertIn("body: moves nothing", self.posefield("check", "new.posefield", status=1).stdout)


class OtherRigs(PoseTest):
    def chain(self, name, names, length, turned=None, first=()):
        nodes = [*first] + [{"name": each, "translation": [0, length, 0], "children": [len(first) + i + 1]}
                            for i, each in enumerate(names)]
        del nodes[-1]["children"]
        file = Gltf(nodes)
        if turned is not None:
            file.animate("move", (turned, "rotation", "STEP", [0], file.accessor([quaternion([1, 0, 0], 90)])),
                         (turned + 1, "translation", "STEP", [0], file.accessor([[0, length, 0]])))
        return self.write(name, file.binary())

    def test_joints_pair_in_any_spelling_and_by_chain_and_keep_their_lengths(self):
        self.chain("clip.glb", ["rig:Base", "rig:Tail_01", "rig:Tail_02", "rig:Tail_03"], 1, turned=1)
        for names in (["base", "tail1", "tail2", "tail3"], ["Base", "a", "b", "c"], ["w", "x", "y", "z"]):
            with self.subTest(names):
                joints = self.joints_at(0, self.chain("cat.glb", names, 1.5), "--attach", "clip.glb", "--clip", 0)
                self.assert_near(joints[names[3]]["position"], [0, 3, 3])


main()
