"""Timed keyframe files, bare and with a character."""

import json

from support.gltf_files import puppet, turn
from support.poses import PoseTest, by_name
from support.programs import corpus, main

BARE = "0 0 0 0 0 0 0 0\n1 4 0 0 2 -1 1 90\n3 4 2 0 0 0 5 270\n"
RIG = {"joints": [{"name": "root"}, {"name": 'a "#1"; é', "parent": "root", "translation": [1, 0, 0]}]}
HEADING = f"keys 1\ncharacter {json.dumps(RIG)}\n"
WHOLE = HEADING + r"""name "wave" # a comment
ease in
interpolation translation step
joint "root"
0 0 0 0 0 1 0 0
1 0 8 0 0 1 0 0
joint "a \"#1\"; é"; # its block
interpolation translation linear
0 1 0 0 0 0 1 0
1 5 0 0 0 0 1 80
scale 0 1 1 1
scale 2 3 3 3
"""


class BareKeys(PoseTest):
    def test_axis_of_any_length_and_shortest_arc(self):
        start, key, last = self.sample(self.write("a.keys", BARE), "--time", "0,1,9")
        self.assertEqual(start["joints"][0]["rotation"], [0, 0, 0, 1])
        self.assert_same_rotation(key["joints"][0]["rotation"], turn((2, -1, 1), 90))
        self.assert_same_rotation(last["joints"][0]["rotation"], turn((0, 0, 1), -90))
        path = self.write("b.txt", "1 0 0 0 0 0 1e-300 0\n2 2 0 0 0 0 1e9 270\n")
        self.assert_same_rotation(self.joints_at(1.5, path)["object"]["rotation"], turn((0, 0, 1), -45))

    def test_untidy_file_plays_as_a_clean_one(self):
        untidy = "\ufeffcharacter study\rtime;x;y;z;x;y;z;angle\r" + BARE.replace(" ", ",0;").replace("\n", ";\r")
        self.assertEqual(self.sample(self.write("untidy.TXT", untidy), "--fps", 2),
                         self.sample(self.write("clean.keys", BARE), "--fps", 2))

    def test_is_written_back_bare(self):
        self.posefield("convert", self.write("a.keys", BARE), "-o", "b.keys")
        self.assertEqual((self.folder / "b.keys").read_text(),
                         "0 0 0 0 0 1 0 0\n1 4 0 0 0.8164966 -0.4082483 0.4082483 90\n"
                         "3 4 2 0 0 0 1 270\n")

    def test_keyframe_resamples_a_spline_into_bare_rows(self):
        style = ("--translation", "catmull-rom", "--rotation", "bezier", "--ease", "in-out")
        self.run_program("keyframe", self.write("a.keys", BARE), "b.keys", *style)
        rows = [line.split() for line in (self.folder / "b.keys").read_text().splitlines()]
        self.assertEqual([len(row) for row in rows], [8] * 91)
        self.assert_same_poses(self.sample("b.keys"), self.sample("a.keys", *style))

    def test_object_is_sized_to_the_path(self):
        sizes = [json.loads(self.posefield("info", self.write("a.keys", text), "--json").stdout)["size"]
                 for text in (BARE, BARE.replace(" 4 ", " 400 "))]
        self.assertAlmostEqual(sizes[1] / sizes[0], 100, 2)

    def test_real_files_agree(self):
        files = sorted(corpus("keys").iterdir())
        for path in files:
            self.assert_near(self.joints_at(2.5, path)["object"]["position"], [7.5, 5.5, 4])
        self.assertEqual(len(files), 4)


class WholeCharacterKeys(PoseTest):
    def test_directives_shape_the_motion(self):
        root, arm = self.sample(self.write("a.keys", WHOLE), "--clip", "wave", "--time", 0.5)[0]["joints"]
        self.assertEqual(root["translation"], [0, 0, 0])
        self.assertEqual(arm["name"], RIG["joints"][1]["name"])
        self.assert_near(arm["translation"], [2, 0, 0])
        self.assert_same_rotation(arm["rotation"], turn((0, 0, 1), 20))
        self.assert_near(arm["scale"], [1.125] * 3)

    def test_round_trip(self):
        self.posefield("convert", self.write("a.keys", WHOLE), "--rotation", "bezier", "-o", "b.keys")
        self.assert_same_poses(self.sample("b.keys"), self.sample("a.keys", "--rotation", "bezier"))

    def test_names_its_character_from_another_folder_and_holds_morphs(self):
        character = self.write("rigs/my puppet.glb", puppet().binary())
        (self.folder / "out").mkdir()
        self.posefield("convert", character, "--clip", 0, "--fps", 10, "-o", "out/a.keys")
        text = (self.folder / "out/a.keys").read_text()
        self.assertTrue(text.startswith('keys 1\ncharacter "../rigs/my puppet.glb"\n'))
        self.assertIn("\nweights ", text)
        self.assert_same_poses(self.sample("out/a.keys", "--fps", 10),
                               self.sample(character, "--fps", 10), 1e-4)

    def test_missing_joint_is_a_warning(self):
        path = self.write("a.keys", WHOLE + 'joint "tail"\n0 0 0 0 0 1 0 0\nweights 0 1 2\n')
        result = self.posefield("sample", path, "--time", 1)
        self.assertIn('line 15: the character has no joint "tail"', result.stderr)
        self.assertEqual(by_name(json.loads(result.stdout))["root"]["translation"], [0, 8, 0])

    def test_faults_are_refused_at_their_line(self):
        row = "0 0 0 0 0 1 0 0\n"
        for text, message in [
            (row + "1 0 0 0 0 0 0 45\n", "line 2: the axis is zero"),
            (row + "\n" + row, "line 3: time 0 does not come after 0"),
            (row + "1 0 0 0 0 1 0\n", "line 2: expected 8 numbers"),
            ("3\n0 0\n", "for posefield tween"),
            ("ease in\n" + row, 'line 1: a file with directives must start with the line "keys 1"'),
            ("keys 2\n", "line 1: this is version 2"),
            ("keys 1\nspeed 2\n", 'line 2: "speed" is not a number, nor one of the directives'),
            ('keys 1\njoint "root"\n', "line 2: a character line must come before"),
            (HEADING + row, "line 3: a joint"),
            (HEADING + "joint root\n", "line 3: expected a name in double quotes"),
            (HEADING + 'joint "root"\njoint "root"\n', "line 4: joint \"root\" has a block already"),
            (HEADING + 'joint "root"\nweights 0 1\n', "line 4: joint \"root\" has no morph"),
            (HEADING + "interpolation rotation catmull-rom\n", "line 3: expected translation"),
            ('keys 1\ncharacter "gone.glb"\n', "gone.glb"),
            ('keys 1\ncharacter "a.keys"\n', "line 2: "),
        ]:
            with self.subTest(text):
                result = self.posefield("info", self.write("a.keys", text), status=1)
                self.assertIn("a.keys: ", result.stderr)
                self.assertIn(message, result.stderr)


main()
