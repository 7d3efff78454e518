"""Random rigs, with hostile names, come back from every format in any folder and locale."""

import json
import math
import os
import random
import re
import shutil
import subprocess

from support.gltf_files import turn
from support.programs import ProgramTest, main

TIMES = "0,0.2,0.5,0.9"
NAMES = ['say "hi"', "back\\slash\\", "two\nlines\r", "} ROOT evil { OFFSET", "End Site", "MOTION",
         "# not; a, comment", "100%s%n", "$(touch pwned) `touch pwned`", "é 熊 🐻", "\t tab ",
         '*/ #debug "INJECTED" /*', '\n#debug "INJECTED"\n', '"]\n}\ndef Scope "INJECTED" {', "@a@ </b>",
         "a=b,c", "-1", "\x01\x7f"]
FOLDER = "-Bär's \"100%d\" [a;b]: é"


def random_scene(seed, names):
    chance = random.Random(seed)

    def vector(low=-1, high=1):
        return [chance.uniform(low, high) for _ in range(3)]

    def transform():
        return {"translation": vector(), "rotation": turn(vector(), chance.uniform(-60, 60))}

    joints = [{"name": name, **transform(), "shapes": [{"shape": "box"}],
               **({"parent": chance.choice(names[:i])} if i else {})} for i, name in enumerate(names)]
    keys = [{"name": names[i], "at": [i % 2, i // 2],
             "pose": {name: transform() for name in chance.sample(names, 3)}} for i in range(4)]
    takes = [{"name": names[2], "path": [[time / 4, *vector(0, 1)[:2]] for time in range(5)]}]
    return {"posefield": 1, "fps": 10, "character": {"joints": joints},
            "controls": [{"name": names[0], "keys": keys, "takes": takes}]}


class RoundTripTest(ProgramTest):
    def assert_same_motion(self, source, copy, same_names=True):
        for before, after in zip(*(self.sample(path, "--time", TIMES) for path in (source, copy)),
                                 strict=True):
            for joint in before["joints"]:
                matches = [other for other in after["joints"]
                           if other["name"] == joint["name"] or not same_names]
                distances = [math.dist(joint["position"], other["position"]) for other in matches]
                self.assertLess(min(distances, default=math.inf), 0.002, (copy, joint["name"]))

    def convert(self, source, output, *options):
        self.posefield("convert", source, "-o", output, "--tolerance", 0.0005, *options)
        return output

    def test_motion_survives_any_order_of_formats(self):
        for seed in range(6):
            source = copy = self.write("a.posefield", random_scene(seed, list("abcdefgh")))
            order = random.Random(seed).sample(["keys", "glb", "gltf", "bvh"], 4)
            for step, extension in enumerate(order):
                with self.subTest(seed=seed, order=order[:step + 1]):
                    output = self.folder / f"{seed}_{step}.{extension}"
                    rate = ("--fps", 10) if extension == "bvh" else ("--tolerance", 0.0004)
                    self.posefield("convert", copy, "-o", output, *rate)
                    self.assert_same_motion(source, copy := output)

    def hostile_scene(self):
        return self.write(f"{FOLDER}/{FOLDER}.posefield", random_scene(0, NAMES))

    def test_names_stay_text_in_files_that_read_back(self):
        source = self.hostile_scene()
        info = json.loads(self.posefield("info", source, "--json").stdout)
        self.assertEqual(sorted(joint["name"] for joint in info["joints"]), sorted(NAMES))
        for extension in (".keys", ".glb", ".gltf"):
            copy = self.convert(source, source.with_suffix(extension), "--name", NAMES[2])
            self.assert_same_motion(source, copy)
            clips = json.loads(self.posefield("info", copy, "--json").stdout)["clips"]
            self.assertEqual([clip["name"] for clip in clips], [NAMES[2]])
        self.posefield("convert", source.with_suffix(".glb"), "-o", "far.keys")
        self.assert_same_motion(source, "far.keys")

    def test_names_stay_names_in_bvh(self):
        source = self.hostile_scene()
        self.posefield("convert", source, "-o", "out.bvh")
        self.assert_same_motion(source, "out.bvh", same_names=False)
        text = (self.folder / "out.bvh").read_text()
        self.assertEqual(len(re.findall(r"^\s*(ROOT|JOINT) ", text, re.MULTILINE)), len(NAMES))

    def test_names_stay_inside_strings_in_usd(self):
        self.convert(self.hostile_scene(), "out.usda")
        code = re.sub(r'"(\\.|[^"\\\n])*"', "", (self.folder / "out.usda").read_text())
        self.assertNotRegex(code, r'\bINJECTED\b|"|pwned\)')
        self.assertEqual(code.count("{"), code.count("}"))

    def test_names_stay_out_of_pov_ray_code(self):
        if not shutil.which("povray"):
            self.skipTest("needs POV-Ray")
        self.posefield("render", self.hostile_scene(), "--time", 0, "-o", "out.pov")
        result = subprocess.run(["povray", "-D", "-F", "+W4", "+H4", "out.pov"], cwd=self.folder,
                                capture_output=True, text=True, errors="replace")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn("INJECTED", result.stdout + result.stderr)

    def test_names_stay_values_in_a_logged_script(self):
        source = self.hostile_scene()
        lines = [f"pose.move 0,1,0 {json.dumps(name)}\nselect.joints {json.dumps(name)}\n"
                 f"ball.move {i + 2},0\npose.rotate 9 1,0,0\nkey.add {json.dumps(name + '!')}\n"
                 for i, name in enumerate(NAMES)]
        self.write("a.script", "".join(lines) + "file.save_log log.script\nfile.save_as a.posefield")
        self.posefield("run", "a.script", source)
        self.write("b.script", "script.run log.script\nfile.save_as b.posefield")
        self.posefield("run", "b.script", source)
        first, second = (json.loads((self.folder / f"{name}.posefield").read_text()) for name in "ab")
        self.assertEqual(second, first)
        self.assertEqual([key["name"] for key in first["controls"][0]["keys"][4:]],
                         [name + "!" for name in NAMES])

    def test_a_movie_takes_any_file_name(self):
        source = self.hostile_scene()
        for name in ("./-y.mp4", "concat:a|b.mp4", f"./{FOLDER}/$(touch pwned) %03d.gif"):
            self.posefield("render", source, "--size", "32x32", "--range", "0:0.1", "-o", name)
            self.assertGreater((self.folder / name).stat().st_size, 100)
        self.assertEqual(len(list(self.folder.rglob("*"))), 5)

    def test_the_programs_ignore_a_german_locale(self):
        if subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "commas"]).returncode:
            self.skipTest("needs the locales package")
        german = {**os.environ, "LOCPATH": str(self.folder), "LC_ALL": "commas"}
        self.assertEqual(subprocess.check_output(["locale", "decimal_point"], env=german), b",\n")
        source = self.hostile_scene()
        path = self.write(f"{FOLDER}/path.csv", "0 0.5 0.25\n0.5 0.75 1\n")
        for arguments in (("sample", source, "--at", "0.5,0.25"), ("sample", source, "--path", path),
                          ("sample", source, "--time", "0.25"), ("info", source, "--json")):
            self.assertEqual(self.posefield(*arguments, env=german).stdout,
                             self.posefield(*arguments).stdout)


if __name__ == "__main__":
    main()
