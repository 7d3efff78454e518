"""Makes a performance on any character, for tests of what is exported."""

import json

from support.gltf_files import turn

PATH = "0 0 0\n0.5 1 0\n1.25 0 1\n2 0.2 0.2\n"


def perform_on(test, character, joints=None):
    """Writes a scene whose take bends some of the character's joints. Returns its path."""
    if joints is None:
        listed = json.loads(test.posefield("info", character, "--json").stdout)["joints"]
        joints = [joint["name"] for joint in listed[::max(1, len(listed) // 6)]]
    keys = [{"name": "rest", "at": [0, 0]}] + [
        {"name": name, "at": at, "pose": {joint: {"rotation": turn(axis, 40)} for joint in joints}}
        for name, at, axis in (("nod", [1, 0], (1, 0, 0)), ("lean", [0, 1], (0, 1, 1)))]
    stem = f"on_{character.stem}_{character.suffix[1:]}"
    scene = test.write(f"{stem}.posefield", {"posefield": 1, "character": str(character),
                                             "controls": [{"name": "body", "keys": keys}]})
    test.posefield("record", scene, "--path", test.write("path.txt", PATH), "-o", scene)
    return scene
