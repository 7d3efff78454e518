"""The source tree keeps the layout that docs/architecture.md gives."""

import re
import unittest

from support.programs import ROOT, main


def documented_layers():
    text = (ROOT / "docs/architecture.md").read_text()
    return re.findall(r"^\| `src/(\w+)` \|", text, re.MULTILINE)


class Layers(unittest.TestCase):
    def test_every_folder_is_documented(self):
        folders = [path.name for path in (ROOT / "src").iterdir() if path.is_dir()]
        self.assertCountEqual(folders, documented_layers())

    def test_a_folder_includes_only_those_above_it(self):
        layers = documented_layers()
        for depth, layer in enumerate(layers):
            for path in (ROOT / "src" / layer).rglob("*.[ch]"):
                for included in re.findall(r'#include "([\w.]+)/', path.read_text()):
                    self.assertIn(included, layers[: depth + 1], path)

    def test_public_headers_include_no_private_ones(self):
        for path in (ROOT / "include/posefield").glob("*.h"):
            self.assertNotIn('#include "', path.read_text(), path)


if __name__ == "__main__":
    main()
