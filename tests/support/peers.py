"""The Khronos validator and three.js, as independent judges of glTF files.

Each call starts Node.js once, so ask about many files at a time.
"""

import json
import shutil
import subprocess
import unittest

from support.programs import ROOT, ProgramTest

PEERS = ROOT / "tests" / "peers"


def ask(requests):
    if not (PEERS / "node_modules").is_dir() or not shutil.which("node"):
        raise unittest.SkipTest("needs Node.js, and `npm ci` in tests/peers")
    result = subprocess.run(["node", PEERS / "check.js"], input=json.dumps(requests),
                            capture_output=True, text=True, timeout=280)
    if result.returncode != 0:
        raise AssertionError(result.stderr)
    return json.loads(result.stdout.splitlines()[-1])


def validate(*paths):
    """For each file, the validator's errors, as dicts with "code", "pointer" and "message"."""
    return ask([{"validate": str(path)} for path in paths])


def play(*runs):
    """For each (path, clip name or number, times), a frame for each time:
    {"nodes": [{"index", "name", "position"}], "bounds": [min, max] or None}."""
    return ask([{"play": str(path), "clip": clip, "times": list(times)}
                for path, clip, times in runs])


def joint_names(nodes):
    """What Posefield calls the nodes, which are in file order."""
    names = [node["name"] or f"node_{node['index']}" for node in nodes]
    taken, seen = set(names), set()
    for place, name in enumerate(names):
        suffix = 2
        while name in seen and names[place] in taken:
            names[place] = f"{name}_{suffix}"
            suffix += 1
        seen.add(name)
        taken.add(names[place])
    return names


def metres_with_y_up(info):
    """A function that takes points into glTF's space, given what `posefield info --json` said."""
    def convert(point):
        x, y, z = ((info["unit"] or 1) * part for part in point)
        return (x, z, -y) if info["up"] == "Z" else (x, y, z)

    return convert


class PeerTest(ProgramTest):
    def assert_valid(self, *paths):
        for path, errors in zip(paths, validate(*paths)):
            self.assertEqual(errors, [], path)

    def assert_same_frames(self, ours, theirs, tolerance, to_metres=lambda point: point):
        """Compares what `posefield sample --bounds` printed with what `play` returned."""
        self.assertEqual(len(ours), len(theirs))
        for line, frame in zip(ours, theirs):
            played = dict(zip(joint_names(frame["nodes"]), frame["nodes"]))
            for joint in line["joints"]:
                self.assert_close(to_metres(joint["position"]), played[joint["name"]]["position"],
                                  tolerance, f"{joint['name']} at {line['time']} s")
            if frame["bounds"]:
                self.assert_same_bounds(line, frame["bounds"], tolerance, to_metres)

    def assert_same_bounds(self, line, bounds, tolerance, to_metres):
        axes = list(zip(*map(to_metres, line["bounds"])))
        for pick, corner in zip((min, max), bounds):
            self.assert_close(list(map(pick, axes)), corner, tolerance, f"bounds at {line['time']} s")

    def assert_close(self, point, expected, tolerance, what):
        for value, wanted in zip(point, expected, strict=True):
            self.assertAlmostEqual(value, wanted, delta=tolerance,
                                   msg=f"{what}: {point}, not {expected}")
