"""Checks that an export is its source glTF file plus new animation."""

from support import gltf_files, peers


def without(item, *keys):
    return {key: value for key, value in item.items() if key not in keys}


class ExportTest(peers.PeerTest):
    def assert_adds_to(self, source, output, added_clips=1):
        old, old_buffers = gltf_files.read(source)
        new, new_buffers = gltf_files.read(output)
        changing = ("buffers", "bufferViews", "accessors", "animations", "nodes", "images")
        self.assertEqual(without(new, *changing), without(old, *changing))
        for section in ("accessors", "animations"):
            self.assertEqual(new.get(section, [])[:len(old.get(section, []))], old.get(section, []))
        self.assertEqual(len(new.get("animations", [])), len(old.get("animations", [])) + added_clips)
        for before, after in zip(old["nodes"], new["nodes"], strict=True):
            rewritten = ("matrix", "translation", "rotation", "scale") if "matrix" in before else ()
            self.assertEqual(without(after, *rewritten), without(before, *rewritten))
        for index in range(len(old.get("bufferViews", []))):
            self.assertEqual(gltf_files.view_bytes(new, new_buffers, index),
                             gltf_files.view_bytes(old, old_buffers, index))
        for before, after in zip(old.get("images", []), new.get("images", []), strict=True):
            if before.get("uri", "data:").startswith("data:"):
                self.assertEqual(after, before)
            else:
                self.assertEqual(gltf_files.view_bytes(new, new_buffers, after["bufferView"]),
                                 (source.parent / before["uri"]).read_bytes())

    def assert_no_new_errors(self, pairs):
        """Each pair is a source and its export."""
        errors = [{(error["code"], error.get("pointer")) for error in report}
                  for report in peers.validate(*[path for pair in pairs for path in pair])]
        for (_, output), before, after in zip(pairs, errors[::2], errors[1::2]):
            self.assertEqual(after - before, set(), output)
