"""Real files, read and written, as judged by three.js and the Khronos validator."""

import json

from support import peers
from support.gltf_checks import ExportTest
from support.performances import perform_on
from support.programs import corpus, main

TIMES = [0, 0.375, 1.125]
SAMPLE = ("--bounds", "--time", ",".join(map(str, TIMES)))
MOST_CLIPS = 3


def gltf_files():
    return sorted(path for path in corpus().rglob("*") if path.suffix in (".gltf", ".glb", ".vrm"))


class CorpusTest(ExportTest):
    def info(self, path):
        return json.loads(self.posefield("info", path, "--json").stdout)

    def test_every_file_plays_as_in_three_js(self):
        infos = {path: self.info(path) for path in gltf_files()}
        runs = [(path, clip, TIMES) for path, info in infos.items()
                for clip in range(0, len(info["clips"]) or 1, len(info["clips"]) // MOST_CLIPS or 1)]
        for (path, clip, _), frames in zip(runs, peers.play(*runs)):
            with self.subTest(path=path.name, clip=clip):
                choice = ("--clip", clip) if infos[path]["clips"] else ()
                self.assert_same_frames(self.sample(path, *SAMPLE, *choice), frames,
                                        2e-4 * infos[path]["size"])

    def test_a_performance_on_any_file_adds_to_it(self):
        sources = gltf_files()
        scenes = [perform_on(self, source) for source in sources]
        outputs = [scene.with_suffix((".glb", ".gltf")[i % 2]) for i, scene in enumerate(scenes)]
        for scene, output in zip(scenes, outputs):
            self.posefield("convert", scene, "-o", output)
        self.assert_no_new_errors(list(zip(sources, outputs)))
        played = peers.play(*[(output, -1, TIMES) for output in outputs])
        for source, scene, output, frames in zip(sources, scenes, outputs, played):
            with self.subTest(source.name):
                self.assert_adds_to(source, output)
                self.assert_same_frames(self.sample(scene, *SAMPLE), frames,
                                        1e-3 * self.info(scene)["size"])

    def test_other_formats_are_written_whole_in_metres_with_y_up(self):
        sources = sorted(corpus("fbx").iterdir()) + [corpus("bvh/mixed_orders.bvh")]
        outputs = [self.folder / f"{source.name}.glb" for source in sources]
        for source, output in zip(sources, outputs):
            self.posefield("convert", source, "-o", output)
        self.assert_valid(*outputs)
        for source, frames in zip(sources, peers.play(*[(output, 0, TIMES) for output in outputs])):
            info = self.info(source)
            with self.subTest(source.name):
                self.assert_same_frames(self.sample(source, *SAMPLE), frames,
                                        1e-3 * info["size"] * (info["unit"] or 1),
                                        peers.metres_with_y_up(info))


if __name__ == "__main__":
    main()
