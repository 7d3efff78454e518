"""BVH files of one body under many names, builds and rest stances, all making the same motion."""

import math
import random

from support.gltf_files import Gltf
from support.retargeting import sub

PARTS = "hips spine chest neck head collar arm forearm hand thigh shin foot toe".split()
NAMINGS = {
    "mixamo": ("mixamorig:{}", "{s}{}", ("Left", "Right"),
               "Hips Spine Spine1 Neck Head Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase"),
    "unreal": ("{}", "{}_{s}", "lr",
               "pelvis spine_01 spine_03 neck_01 head clavicle upperarm lowerarm hand thigh calf foot ball"),
    "vroid": ("J_Bip_{}", "{s}_{}", "LR",
              "C_Hips C_Spine C_Chest C_Neck C_Head Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase"),
    "rigify": ("DEF-{}", "{}.{s}", "LR",
               "spine spine.001 spine.003 spine.004 spine.006 shoulder upper_arm forearm hand thigh shin foot toe"),
    "biped": ("Bip01 {}", "{s} {}", "LR",
              "Pelvis Spine Spine1 Neck Head Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0"),
    "daz": ("{}", "{s}{}", "lr",
            "hip abdomenLower chestUpper neckLower head Collar ShldrBend ForearmBend Hand ThighBend Shin Foot Toe"),
    "xsens": ("{}", "{s}{}", ("Left", "Right"),
              "Pelvis L5 T8 Neck Head Shoulder UpperArm ForeArm Hand UpperLeg LowerLeg Foot Toe"),
    "acclaim": ("{}", "{s}{}", "lr",
                "root lowerback thorax lowerneck head clavicle humerus radius wrist femur tibia foot toes"),
    "shouted": ("HERO-{}", "{s}{}", ("LEFT", "RIGHT"),
                "HIPS CHEST CHEST2 NECK HEAD COLLAR SHOULDER ELBOW WRIST HIP KNEE ANKLE TOE"),
}


def names_of(naming):
    """From ("arm", 1) for the left arm, or ("head", 0), to a name. Any other naming is a seed."""
    keys = [(part, side) for i, part in enumerate(PARTS) for side in ((0,) if i < 5 else (1, -1))]
    if naming not in NAMINGS:
        numbers = random.Random(naming).sample(range(100), len(keys))
        return {key: f"j{number}" for key, number in zip(keys, numbers)}
    whole, sided, sides, words = NAMINGS[naming]
    word = dict(zip(PARTS, words.split()))
    return {(part, side): whole.format(sided.format(word[part], s=sides[side < 0]) if side else word[part])
            for part, side in keys}


def limbs_of(naming):
    names = names_of(naming)
    return [[names[part, side] for part in parts.split()]
            for parts in ("thigh shin foot", "arm forearm hand") for side in (1, -1)]


def turn(axis, degrees):
    c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return ([[1, 0, 0], [0, c, -s], [0, s, c]], [[c, 0, s], [0, 1, 0], [-s, 0, c]],
            [[c, -s, 0], [s, c, 0], [0, 0, 1]])["xyz".index(axis)]


SAME = turn("x", 0)


def apply(m, v):
    return [sum(a * b for a, b in zip(row, v)) for row in m]


def inverse(m):
    return [list(column) for column in zip(*m)]


def times(a, b):
    return [apply(inverse(b), row) for row in a]


def zyx_angles(m):
    return [math.degrees(a) for a in (math.atan2(m[1][0], m[0][0]), math.asin(max(-1, min(1, -m[2][0]))),
                                      math.atan2(m[2][1], m[2][2]))]


def body(leg, arm, width):
    """Each part with its parent, and its offset in a T pose that faces +Z."""
    parts = {("hips", 0): (None, [0, 0, 0]), ("spine", 0): (("hips", 0), [0, 0.12, 0]),
             ("chest", 0): (("spine", 0), [0, 0.2, 0]), ("neck", 0): (("chest", 0), [0, 0.22, 0]),
             ("head", 0): (("neck", 0), [0, 0.1, 0])}
    for s in (1, -1):
        for chain, parent in (
                ([("collar", [0.03 * s, 0.16, 0]), ("arm", [0.15 * s, 0, 0]),
                  ("forearm", [0.53 * arm * s, 0, 0]), ("hand", [0.47 * arm * s, 0, 0])], ("chest", 0)),
                ([("thigh", [width * s, -0.05, 0]), ("shin", [0, -leg / 2, 0]),
                  ("foot", [0, -leg / 2, 0]), ("toe", [0, -0.06, 0.13])], ("hips", 0))):
            for part, offset in chain:
                parts[part, s], parent = (parent, offset), (part, s)
    return parts


def world_turn(part, side, phase):
    """Half a squat on planted feet, with a wave: each part's turn from the T pose."""
    bend = 35 * math.sin(math.pi * phase) ** 2
    if part in ("thigh", "shin"):
        return turn("x", -bend if part == "thigh" else bend)
    if part in ("arm", "forearm", "hand"):
        lowered = turn("z", side * (bend * (2 + side) - 65))
        return lowered if part == "arm" else times(lowered, turn("y", -side * bend))
    return turn("x", bend / 3) if part in ("chest", "neck", "head", "collar") else SAME


def rest_turn(stance, part, side):
    """"A" lowers the arms, and "line" lays every bone along Y, which is no pose at all."""
    if part in ("arm", "forearm", "hand"):
        return turn("z", {"T": 0, "A": -50, "line": 90}[stance] * side)
    return turn("z", 180) if stance == "line" and part in ("thigh", "shin", "foot", "toe") else SAME


def bvh(naming, stance="T", leg=0.86, arm=0.56, width=0.09, unit=1, world=SAME, frames=21, omit=()):
    names, parts = names_of(naming), body(leg, arm, width)
    order = []

    def rest(key):
        return times(world, rest_turn(stance, *key)) if key else SAME

    def numbers(values, factor=1):
        return " ".join(f"{value * factor:.6f}" for value in values)

    def joint(key):
        parent, offset = parts[key]
        order.append(key)
        children = [child for child in parts if parts[child][0] == key and child[0] not in omit]
        tip = {"head": [0, 0.15, 0], "toe": [0, 0, 0.05]}.get(key[0], [0.12 * key[1], 0, 0])
        return (f"{'JOINT' if parent else 'ROOT'} {names[key]}\n{{\n"
                f"OFFSET {numbers(apply(rest(parent), offset), unit)}\n"
                f"CHANNELS {'3' if parent else '6 Xposition Yposition Zposition'} Zrotation Yrotation Xrotation\n"
                + ("".join(map(joint, children))
                   or f"End Site\n{{\nOFFSET {numbers(apply(rest(key), tip), unit)}\n}}\n") + "}\n")

    def row(phase):
        def posed(key):
            return times(times(world, world_turn(*key, phase)), inverse(rest(key))) if key else SAME

        drop = sub([0, 0, 0], apply(world_turn("thigh", 1, phase), [0, -leg, 0]))[1]
        return " ".join([numbers(apply(world, [0, drop + 0.11, 0]), unit)] + [
            numbers(zyx_angles(times(inverse(posed(parts[key][0])), posed(key)))) for key in order])

    hierarchy = joint(("hips", 0))
    return (f"HIERARCHY\n{hierarchy}MOTION\nFrames: {frames}\nFrame Time: 0.025\n"
            + "".join(row(frame / max(frames - 1, 1)) + "\n" for frame in range(frames)))


def gltf(naming, **build):
    """A body in a T on the floor, with no meshes yet, and the node of each part."""
    build = dict(leg=0.86, arm=0.56, width=0.09) | build
    names, parts = names_of(naming), body(**build)
    number = {key: i for i, key in enumerate(parts)}
    nodes = [{"name": names[key], "translation": offset} for key, (_, offset) in parts.items()]
    nodes[0]["translation"] = [0, build["leg"] + 0.11, 0]
    for key, (parent, _) in parts.items():
        if parent:
            nodes[number[parent]].setdefault("children", []).append(number[key])
    return Gltf(nodes), number


def hang(file, parent, **node):
    """Adds a node under another, and returns it."""
    file["nodes"][parent].setdefault("children", []).append(file.add("nodes", node))
    return len(file["nodes"]) - 1


def flesh(file, places):
    """Skins a speck to each of some nodes, at a place in that node's own space."""
    file.add("skins", {"joints": list(places)})
    file.add("meshes", {"primitives": [{"attributes": {
        "POSITION": file.accessor([[x + 0.01 * (corner == 1), y, z + 0.01 * (corner == 2)]
                                   for x, y, z in places.values() for corner in range(3)]),
        "WEIGHTS_0": file.accessor([(1, 0, 0, 0)] * 3 * len(places)),
        "JOINTS_0": file.accessor([(i // 3, 0, 0, 0) for i in range(3 * len(places))], "B")}}]})
    file["scenes"][0]["nodes"].append(file.add("nodes", {"name": "skin", "mesh": 0, "skin": 0}))
