"""Runs the built programs for the tests that treat them as a user would."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("POSEFIELD_BUILD", ROOT / "build"))
POSES = ROOT / "poses"
SANITIZED = os.environ.get("POSEFIELD_SANITIZE") == "1"


def corpus(name=""):
    """A path among the real test files. Skips the test where there are none."""
    if "POSEFIELD_CORPUS" not in os.environ:
        raise unittest.SkipTest("POSEFIELD_CORPUS is not set")
    return Path(os.environ["POSEFIELD_CORPUS"]) / name


class ProgramTest(unittest.TestCase):
    """Each test gets an empty folder, which is also where programs run."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="posefield-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, dict):
            contents = json.dumps(contents)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def run_program(self, program, *arguments, status=0, **options):
        result = subprocess.run(
            [str(BUILD / program), *map(str, arguments)],
            cwd=self.folder, capture_output=True, text=True, errors="replace", timeout=240,
            **options,
        )
        self.assertNotIn("Sanitizer", result.stderr)
        self.assertNotIn("runtime error:", result.stderr)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def posefield(self, *arguments, **options):
        return self.run_program("posefield", *arguments, **options)

    def sample(self, *arguments):
        lines = self.posefield("sample", *arguments).stdout.splitlines()
        return [json.loads(line) for line in lines]


def main():
    """Runs the calling file's tests. Exit status 77 tells ctest that all were skipped."""
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful():
        sys.exit(1)
    sys.exit(77 if len(result.skipped) >= max(result.testsRun, 1) else 0)
