"""Inputs with which the fuzzers in tests/fuzz found faults."""

import json

from support import gltf_files
from support.programs import ProgramTest, main


class FindingsTest(ProgramTest):
    def test_a_name_that_is_not_utf8_is_refused_before_it_spoils_an_output(self):
        self.write("a.bvh", b"HIERARCHY\nROOT H\xfcfte { OFFSET 0 0 0 CHANNELS 1 Xposition }\n"
                            b"MOTION\nFrames: 2\nFrame Time: 1\n0\n4\n")
        self.assertIn("UTF-8", self.posefield("convert", "a.bvh", "-o", "out.glb", status=1).stderr)
        self.assertFalse((self.folder / "out.glb").exists())

    def test_a_clip_name_that_is_not_utf8_is_refused_by_name(self):
        self.write("a.keys", "0 0 0 0 0 1 0 0\n")
        result = self.posefield("convert", "a.keys", "--name", "M\udcfcller", "-o", "out.glb", status=1)
        self.assertIn("UTF-8", result.stderr)

    def test_a_key_too_large_to_read_back_is_refused(self):
        file = gltf_files.quad()
        file.animate("far", (0, "translation", "STEP", [0], file.accessor([(1e28, 0, 0)])))
        result = self.posefield("convert", self.write("a.glb", file.binary()), "-o", "out.keys", status=1)
        self.assertIn("animations[0]", result.stderr)

    def test_an_animation_without_channels_is_kept(self):
        file = gltf_files.quad()
        file.add("animations", {"name": "empty"})
        self.posefield("convert", self.write("a.glb", file.binary()), "-o", "out.gltf")
        self.assertEqual(gltf_files.read(self.folder / "out.gltf")[0]["animations"], [{"name": "empty"}])

    def test_the_first_key_of_a_new_control(self):
        script = self.write("a.script", "joint.add hip\nkey.set rest\nfile.save a.posefield\n")
        self.posefield("run", script)
        [control] = json.loads((self.folder / "a.posefield").read_text())["controls"]
        self.assertEqual([key["name"] for key in control["keys"]], ["rest"])


if __name__ == "__main__":
    main()
