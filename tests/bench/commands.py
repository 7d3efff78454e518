#!/usr/bin/python3
"""Times each command as a whole process, on a usual input and on one ten times its size.

Usage: commands.py BUILD_FOLDER [WORD]

WORD keeps only the inputs whose title has it, or the table "assimp", "memory" or "accuracy". Rows
of real characters and captures need POSEFIELD_CORPUS. The tables are those of docs/performance.md.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import command_inputs as inputs
import film_rig

CMU_CLIP = Path("/usr/share/assimp/models/BVH/01_01.bvh")
OTHER_RIG = CMU_CLIP.with_name("Boxing_Toes.bvh")
SCANS = [Path(__file__).parents[2] / f"poses/clay/{name}.ply" for name in ("stand", "cheer")]
CORPUS = os.environ.get("POSEFIELD_CORPUS")
LEARNED_CLIPS = ["05_20", "10_01", "12_01", "131_01", "14_08", "85_02"]
MOST_RUNS, SECONDS_FOR_REPEATS, PEER_RUNS = 5, 0.15, 3
STILL = "--time 1 --size 640x360"

# A command may read what an earlier one of its group wrote.
GROUPS = {
    "CMU 01_01, 23 s and 230 s": [
        "info clip.bvh",
        "sample clip.bvh --fps 30",
        "convert clip.bvh -o clip.glb",
        "convert clip.bvh --tolerance 0.0177 -o reduced.glb",
        "convert clip.bvh -o copy.bvh",
        "convert clip.bvh -o clip.keys",
        "convert clip.bvh -o clip.usda",
        "convert clip.bvh -o clip.fbx",
        "convert other.bvh --attach clip.bvh --clip clip -o retargeted.glb",
        "info clip.glb",
        "info clip.fbx",
        "info clip.keys",
        "learn clip.bvh --keys 16 -o learned.posefield",
    ],
    "10 and 100 copies of it": ["convert many/*.bvh -o many/{name}.glb"],
    "10,000 and 100,000 triangles": [
        "info tube.glb",
        "info tube.fbx",
        "info tube.dae",
        "info tube.obj",
        "info tube.ply",
        "info tube.stl",
        "sample tube.glb --bounds",
        "convert tube.glb -o tube.gltf",
        "convert tube.glb -o tube.usda",
        "info tube.gltf",
        f"render tube.glb {STILL} -o tube.png",
        f"render tube.glb {STILL} -o tube.pov",
    ],
    "two scans of 7,000 and 65,000 triangles": ["match stand.obj cheer.obj -o clay.posefield"],
    "film rigs of 50,000 and 500,000 triangles": [
        "info film.glb",
        "convert film.glb -o film.fbx",
        "info film.fbx",
        "convert film.posefield -o baked.glb",
        "convert film.posefield -o baked.fbx",
        "convert film.posefield -o baked.usda",
        "check film.posefield",
        f"render film.posefield {STILL} -o film.png",
    ],
    "takes of 1 and 10 minutes": [
        "info take.posefield",
        "sample take.posefield --path ball.txt",
        "record take.posefield --path ball.txt -o recorded.posefield",
        "convert take.posefield -o take.glb",
        f"render take.posefield {STILL} -o take.png",
        "run few_edits.txt take.posefield",
    ],
    "20 and 200 strips": ["convert strips.posefield -o strips.glb"],
    "25 and 250 layers": ["convert layers.posefield -o layers.glb"],
    "6 and 60 guests": [f"render guests.posefield {STILL} -o guests.png"],
    "1,000 and 10,000 camera keys": [f"render camera.posefield {STILL} -o camera.png"],
    "102 and 1,024 keys": [
        "sample keys.posefield",
        "convert keys.posefield -o keys.glb",
        "check keys.posefield",
    ],
    "chains of 1,600 and 16,000 joints": [
        "sample chain.posefield --at 0,0",
        "convert chain.posefield -o chain.glb",
        "convert chain.posefield -o chain.bvh",
        "info chain.bvh",
        "check chain.posefield",
        f"render chain.posefield {STILL} -o chain.png",
    ],
    "100 and 1,000 edits": ["run edits.txt small.posefield"],
    "100 and 1,000 time keys": [
        "convert flight.keys --translation catmull-rom --rotation bezier -o flight.glb",
    ],
    "10 and 100 frames": [
        "render short.posefield --size 640x360 -o frame.png",
        "render short.posefield --size 640x360 -o short.mp4",
    ],
    "1,000 and 10,000 vertices": [
        "tween five.txt seven.txt -o stage.txt",
        "tween five.txt seven.txt --style filled --size 640x360 -o stages.gif",
    ],
}

BESIDE_ASSIMP = {
    "BVH to `.glb`, 230 s": ("convert clip.bvh -o ours.glb", "export clip.bvh theirs.glb -fglb2"),
    **{f"Read {kind.upper()}, 100,000 triangles": (f"info tube.{kind}", f"info tube.{kind} -r")
       for kind in ("fbx", "obj", "ply", "stl")},
    "Read the KayKit Knight": ("info knight.glb", "info knight.glb -r"),
}

OPENED = {
    "a scene with a ten-minute take": "take.posefield",
    "a scene of baked keys": "baked.posefield",
    "230 s of BVH": "clip.bvh",
    "the same as `.keys`": "opened.keys",
    "the same as `.glb`": "opened.glb",
    "a `.glb` of 100,000 triangles": "tube.glb",
    "the KayKit Knight": "knight.glb",
    "256 keys of 200 joints": "wide.posefield",
    "1,024 keys of 24 joints": "keys.posefield",
    "48,000 hand-set curve keys": "curves.posefield",
    "4,000 inline shapes": "shapes.posefield",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    @property
    def time(self) -> str:
        return f"{self.seconds * 1000:,.0f} ms"

    @property
    def memory(self) -> str:
        return f"{self.megabytes:,.0f} MB"


def write_inputs(program: str, folder: Path, scale: int) -> None:
    texts = {
        "clip.bvh": inputs.lengthened(CMU_CLIP.read_text(), scale),
        "take.posefield": inputs.puppet(24, 8, 60 * scale),
        "keys.posefield": inputs.puppet(24, 1024 * scale // 10, 10),
        "chain.posefield": inputs.puppet(1600 * scale, 3, 0.25, chain=True),
        "small.posefield": inputs.puppet(24, 8, 10),
        "short.posefield": inputs.puppet(24, 8, (10 * scale - 1) / 30),
        "strips.posefield": inputs.shot(strips=20 * scale),
        "layers.posefield": inputs.shot(layers=25 * scale),
        "guests.posefield": inputs.shot(guests=6 * scale),
        "camera.posefield": inputs.shot(camera_keys=1000 * scale),
        "curves.posefield": inputs.shot(curve_keys=4800 * scale),
        "shapes.posefield": inputs.shot(shapes=400 * scale),
        "wide.posefield": inputs.puppet(20 * scale, 256, 1),
        "other.bvh": OTHER_RIG.read_text(),
        "ball.txt": inputs.rows(inputs.ball_path(60 * scale)),
        "edits.txt": inputs.script(100 * scale),
        "few_edits.txt": inputs.script(10),
        "flight.keys": inputs.flight(100 * scale),
        "five.txt": inputs.flower(1000 * scale, 5),
        "seven.txt": inputs.flower(700 * scale, 7),
    }
    (folder / "many").mkdir(parents=True)
    for copy in range(10 * scale):
        (folder / f"many/{copy}.bvh").symlink_to(CMU_CLIP)
    for scan in SCANS:
        obj = folder / f"{scan.stem}.obj"
        run_once([program, "convert", str(scan), "-o", str(obj)], folder)
        texts[obj.name] = inputs.subdivided(obj.read_text(), round(scale**0.5))
    if CORPUS:
        shutil.copy(Path(CORPUS) / "gltf/KayKit_Knight.glb", folder / "knight.glb")
    for name, text in texts.items():
        (folder / name).write_text(text)
    film_rig.write(folder, 50_000 * scale)
    (folder / "tube.glb").write_bytes(inputs.tube(10_000 * scale))
    # assimp cannot read back its own binary FBX, nor its own COLLADA animation.
    run_once(["assimp", "export", "tube.glb", "tube.fbx", "-ffbxa"], folder)
    (folder / "still.glb").write_bytes(inputs.tube(10_000 * scale, sways=False))
    for kind, name in {"dae": "collada", "obj": "objnomtl", "ply": "plyb", "stl": "stlb"}.items():
        run_once(["assimp", "export", "still.glb", f"tube.{kind}", f"-f{name}"], folder)


def words_of(line: str, folder: Path) -> list[str]:
    """As a shell would give them."""
    found = ([str(path) for path in sorted(folder.glob(word))] if "*" in word else [word]
             for word in line.split())
    return [word for words in found for word in words]


def run_once(command: list[str], folder: Path) -> Cost:
    # GNU time reports the memory, since a child of Python's own would be charged with Python's.
    start = time.perf_counter()
    result = subprocess.run(["time", "--format=%M", *command], cwd=folder, text=True, check=False,
                            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if result.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return Cost(seconds, int(result.stderr.split()[-1]) / 1024)


def run_best(command: list[str], folder: Path) -> Cost:
    costs = [run_once(command, folder)]
    while len(costs) < MOST_RUNS and sum(cost.seconds for cost in costs) < SECONDS_FOR_REPEATS:
        costs.append(run_once(command, folder))
    return min(costs)


def print_commands(program: str, usual: Path, large: Path, word: str) -> None:
    print("| Input | `posefield` | Usual | Ten times | Memory |\n|---|---|---:|---:|---:|")
    bare = run_best([program, "--version"], usual)
    print(f"| none | `--version` | {bare.time} | | {bare.memory} |")
    for title, lines in GROUPS.items():
        for row, line in enumerate(lines if word in title else []):
            small, big = (run_best([program, *words_of(line, folder)], folder)
                          for folder in (usual, large))
            shown = line.replace(" --size 640x360", "")
            print(f"| {'' if row else title} | `{shown}` | {small.time} | {big.time} "
                  f"| {big.memory} |", flush=True)


def print_beside_assimp(program: str, large: Path) -> None:
    print("\n| Work | Posefield | assimp | Faster by |\n|---|---:|---:|---:|")
    for title, lines in BESIDE_ASSIMP.items():
        commands = [[program, *lines[0].split()], ["assimp", *lines[1].split()]]
        if (large / commands[0][2]).exists():
            rounds = [[run_once(command, large) for command in commands] for _ in range(PEER_RUNS)]
            ours, theirs = map(min, zip(*rounds))
            print(f"| {title} | {ours.time}, {ours.memory} | {theirs.time}, {theirs.memory} "
                  f"| {theirs.seconds / ours.seconds:.1f}× |", flush=True)


def print_memory(program: str, large: Path) -> None:
    for name in ("opened.keys", "opened.glb"):
        run_once([program, "convert", "clip.bvh", "-o", name], large)
    (large / "bake.txt").write_text("clip.bake tolerance=0\nfile.save_as baked.posefield\n")
    run_once([program, "run", "bake.txt", "../usual/take.posefield"], large)
    bare = run_once([program, "--version"], large).megabytes
    # Loaded on demand, LAPACK would come after a scene's parsing, and hide that peak.
    preloaded = ["env", "LD_PRELOAD=liblapacke.so.3", "OPENBLAS_NUM_THREADS=1", program]
    fitting = run_once([*preloaded, "info", "short.posefield"], large).megabytes
    print(f"\nThe process takes {bare:.1f} MB, and {fitting:.1f} MB with a small puppet.")
    print("\n| File | Its size | More memory | As a multiple |\n|---|---:|---:|---:|")
    for title, name in OPENED.items():
        if (large / name).exists():
            size = (large / name).stat().st_size / 2**20
            command, least = (preloaded, fitting) if name.endswith(".posefield") else ([program], bare)
            more = run_once([*command, "info", name], large).megabytes - least
            print(f"| {title} | {size:.1f} MB | {more:.1f} MB | {more / size:.1f} |", flush=True)


def print_accuracy(program: str, usual: Path) -> None:
    def output(*arguments: str) -> str:
        return subprocess.check_output([program, *arguments], cwd=usual, text=True)

    print("\n" + output("convert", "clip.bvh", "--tolerance", "0.0177", "-o", "01_01.glb"), end="")
    if CORPUS:
        clips = [next(Path(CORPUS).glob(f"bvh/cmu_{name}*.bvh")) for name in LEARNED_CLIPS]
        reports = (output("learn", str(clip), "--json", "-o", "16.posefield") for clip in clips)
        errors = [json.loads(report)["mean_error"] for report in reports]
        print(f"learning 16 keys: a mean error of {sum(errors) / len(errors):.2f}%, "
              f"and {max(errors):.2f}% on the worst clip")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    program = str(Path(sys.argv[1]).resolve() / "posefield")
    word = "".join(sys.argv[2:])
    with tempfile.TemporaryDirectory(prefix="posefield-bench-") as folder:
        usual, large = Path(folder) / "usual", Path(folder) / "large"
        write_inputs(program, usual, 1)
        write_inputs(program, large, 10)
        print_commands(program, usual, large, word)
        if word in "assimp":
            print_beside_assimp(program, large)
        if word in "memory":
            print_memory(program, large)
        if word in "accuracy":
            print_accuracy(program, usual)


if __name__ == "__main__":
    main()
