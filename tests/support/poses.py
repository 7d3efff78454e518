"""Compares the lines that `posefield sample` prints."""

import math

from support.programs import ProgramTest


def by_name(line):
    return {joint["name"]: joint for joint in line["joints"]}


class PoseTest(ProgramTest):
    def joints_at(self, time, *arguments):
        return by_name(self.sample(*arguments, "--time", time)[0])

    def assert_near(self, actual, expected, tolerance=1e-5):
        self.assertLessEqual(math.dist(actual, expected), tolerance, f"{actual} != {expected}")

    def assert_same_rotation(self, actual, expected, tolerance=1e-5):
        sign = math.copysign(1, sum(a * b for a, b in zip(actual, expected)))
        self.assert_near([sign * part for part in actual], expected, tolerance)

    def assert_same_poses(self, actual, expected, tolerance=1e-5):
        self.assertEqual(len(actual), len(expected))
        for ours, theirs in zip(actual, expected):
            joints = by_name(ours)
            for name, joint in by_name(theirs).items():
                self.assert_same_rotation(joints[name]["rotation"], joint["rotation"], tolerance)
                for part in ("position", "scale", "weights"):
                    self.assert_near(joints[name].get(part, []), joint.get(part, []), tolerance)
