"""A write that fails or is killed leaves the old file whole, and no input is ever replaced."""

import ctypes
import os
import resource
import subprocess
import time

from support import gltf_files
from support.programs import BUILD, POSES, ProgramTest, main

OLD = b"the old file\n"
KEYS = "0 0 0 0 0 1 0 0\n0.2 1 0 0 0 1 0 90\n"
SCENE = POSES / "mushroom.posefield"
PICTURE = ("--size", "64x64")
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def fill_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


def obey_permissions():
    """Root would otherwise write in any folder."""
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0)


class DiskTest(ProgramTest):
    def setUp(self):
        super().setUp()
        keys, path = self.write("in/a.keys", KEYS), self.write("in/p.csv", "0 0 0\n0.2 1 0\n")
        outline = self.write("in/a.txt", "20\n" + "".join(f"{i}.25 {i * i}.5\n" for i in range(20)))
        self.jobs = {f"out.{extension}": ("record", SCENE, "--path", path, "-o", f"out.{extension}")
                     for extension in ("posefield", "keys", "bvh", "glb", "gltf", "usda")}
        self.jobs |= {
            "learnt.posefield": ("learn", keys, "--keys", 2, "-o", "learnt.posefield"),
            "saved.posefield": ("run", self.write("in/a.script", "file.save saved.posefield"), SCENE),
            "out_0000.txt": ("tween", outline, outline, "--stages", 3, "-o", "out.txt"),
            "out_0000.pov": ("render", keys, "-o", "out.pov"),
            "out.png": ("render", keys, *PICTURE, "--time", 0, "-o", "out.png"),
            "out.gif": ("render", keys, *PICTURE, "-o", "out.gif"),
            "out.mp4": ("render", keys, *PICTURE, "-o", "out.mp4")}
        for output in self.jobs:
            self.write(output, OLD)
        self.names = sorted(os.listdir(self.folder))

    def fail_each(self, prepare):
        quiet_driver = {**os.environ, "MESA_SHADER_CACHE_DISABLE": "true"}
        for output, arguments in self.jobs.items():
            with self.subTest(output):
                result = self.posefield(*arguments, status=1, preexec_fn=prepare, env=quiet_driver)
                self.assertIn(output.split("_")[0], result.stderr)
                self.assertEqual((self.folder / output).read_bytes(), OLD)
                self.assertEqual(sorted(os.listdir(self.folder)), self.names)

    def test_a_full_disk(self):
        self.fail_each(fill_disk)

    def test_a_kill_in_the_middle_of_a_write(self):
        """A temporary file left behind shows that the kill came in time."""
        def is_writing():
            return sorted(os.listdir(self.folder)) != self.names

        source = self.write("in/long.keys", "".join(f"{i} {i} 0 0 0 1 0 {i}\n" for i in range(3000)))
        for _ in range(20):
            self.write("out.bvh", OLD)
            with subprocess.Popen([BUILD / "posefield", "convert", source, "-o", "out.bvh"],
                                  cwd=self.folder, stderr=subprocess.DEVNULL) as program:
                while program.poll() is None and not is_writing():
                    time.sleep(0.001)
                program.kill()
            if is_writing():
                self.assertEqual((self.folder / "out.bvh").read_bytes(), OLD)
                return
        self.fail("the program was never caught writing")

    def test_a_read_only_folder(self):
        self.folder.chmod(0o555)
        self.addCleanup(self.folder.chmod, 0o755)
        self.fail_each(obey_permissions)

    def test_a_full_standard_output_is_a_failure(self):
        def redirect():
            os.dup2(os.open("/dev/full", os.O_WRONLY), 1)

        for command in ("info", "sample"):
            self.assertIn("No space", self.posefield(command, SCENE, status=1, preexec_fn=redirect).stderr)

    def test_an_output_never_replaces_an_input(self):
        self.write("skin.png", gltf_files.png())
        self.write("puppet.gltf", gltf_files.puppet("skin.png").text())
        self.write("a.posefield", {"posefield": 1, "character": "puppet.gltf", "controls": [
            {"name": "c", "keys": [{"name": "k", "at": [0, 0]}]}]})
        self.write("path.txt", "0 0 0\n0.2 1 0\n")
        self.write("ease.txt", "0 0\n1 1\n")
        self.write("line_0001.txt", "2\n0 0\n1 1\n")
        (self.folder / "link.gltf").symlink_to("puppet.gltf")
        before = {path: path.read_bytes() for path in self.folder.rglob("*.*")}
        for arguments in (
                ("convert", "in/a.keys", "--fps", 2, "-o", "in/../in/a.keys"),
                ("convert", "in/a.keys", "--ease", "ease.txt", "-o", "ease.txt"),
                ("convert", "puppet.gltf", "--clip", 0, "-o", "link.gltf"),
                ("convert", "a.posefield", "-o", "puppet.gltf"),
                ("record", "a.posefield", "--path", "path.txt", "-o", "path.txt"),
                ("render", "a.posefield", *PICTURE, "--time", 0, "-o", "skin.png"),
                ("tween", "line_0001.txt", "in/a.txt", "--stages", 3, "-o", "line.txt"),
                ("run", self.write("in/b.script", "file.export puppet.gltf"), "a.posefield")):
            with self.subTest(arguments):
                self.posefield(*arguments, status=1)
                self.assertEqual({path: path.read_bytes() for path in before}, before)


if __name__ == "__main__":
    main()
