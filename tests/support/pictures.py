"""Looks at the pictures that the programs write."""

import json
import shutil
import subprocess
import unittest

from PIL import Image, ImageChops

from support.programs import ProgramTest


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


def silhouette(image):
    return image.getchannel("A").point(lambda alpha: 255 * (alpha > 127))


def area(mask):
    return mask.histogram()[255]


def overlap(first, second):
    """Intersection over union."""
    return area(ImageChops.darker(first, second)) / area(ImageChops.lighter(first, second))


class PictureTest(ProgramTest):
    def picture(self, name):
        with Image.open(self.folder / name) as image:
            return image.convert("RGBA")

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def probe(self, name):
        """A movie's width, height and number of frames."""
        stream = json.loads(subprocess.check_output(
            ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json",
             self.folder / name]))["streams"][0]
        return stream["width"], stream["height"], int(stream["nb_read_frames"])

    def povray(self, name, width, height):
        subprocess.run(["povray", "-D", "+UA", "+A", f"+W{width}", f"+H{height}", "+Otraced.png", name],
                       cwd=self.folder, check=True, capture_output=True)
        return self.picture("traced.png")
