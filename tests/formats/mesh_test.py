"""OBJ, PLY and STL as programs write them, and a posed mesh written as OBJ."""

import json
import struct

import numpy as np
from PIL import Image

from support.meshes import obj_text, read_obj, stl_bytes, volume
from support.programs import POSES, ProgramTest, corpus, main

BOX = np.array([[x, y, z] for x in (0, 1) for y in (0, 2) for z in (0, 3)], float)
QUADS = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
TRIANGLES = np.array([[q[0], q[i], q[i + 1]] for q in QUADS for i in (1, 2)])


def ply(kind, vertex, rows, faces, more=""):
    """`vertex` lists (type, code, name)."""
    head = (f"ply\nformat {kind} 1.0\n{more}element vertex {len(rows)}\n"
            + "".join(f"property {type} {name}\n" for type, _, name in vertex)
            + f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n")
    if kind == "ascii":
        return (head + "".join(" ".join(map(str, row)) + "\n"
                               for row in [*rows, *([len(f), *f] for f in faces)])).encode()
    order = ">" if "big" in kind else "<"
    return (head.encode()
            + b"".join(struct.pack(order + "".join(v[1] for v in vertex), *row) for row in rows)
            + b"".join(struct.pack(f"{order}B{len(f)}i", len(f), *f) for f in faces))


XYZ = [("float", "f", axis) for axis in "xyz"]


class MeshTest(ProgramTest):
    def convert(self, name, contents, *options):
        self.write(name, contents)
        self.result = self.posefield("convert", name, "-o", "out.obj", *options)
        return read_obj(self.folder / "out.obj")

    def assert_box(self, name, contents):
        points, faces = self.convert(name, contents)
        np.testing.assert_array_equal(points, BOX)
        self.assertAlmostEqual(volume(points, faces), 6)

    def rows(self, keyword):
        lines = (self.folder / "out.obj").read_text().splitlines()
        return [line.split()[1:] for line in lines if line.startswith(keyword + " ")]

    def refusal(self, name, contents):
        self.write(name, contents)
        message = self.posefield("convert", name, "-o", "out.obj", status=1).stderr
        self.assertFalse((self.folder / "out.obj").exists())
        self.assertIn(name, message)
        return message


class ObjTest(MeshTest):
    def test_every_spelling_gives_the_same_box(self):
        text = obj_text(BOX, QUADS)
        points, faces = text[:text.index("f")], text[text.index("f"):]
        backwards = "".join("f " + " ".join(str(i - 8) for i in quad) + "\n" for quad in QUADS)
        for variant in (text, text.replace("\n", "\r\n"), "\ufeff" + text, faces + points,
                        points + backwards, text.replace(" ", "\t"), text.replace("f 1 2", "f 1 \\\n2"),
                        text.replace(" 2 ", " 2,0 ", 1) , text.replace("\n", " # note\n"),
                        "# C:\\scans\\\no a\ns off\n" + text + "l 1 2\nf 1 2\ng b\n",
                        points + "vn nan nan nan\n" + faces.replace("\n", "//1\n"),
                        points + faces.replace("\n", "/3/4\n")):
            self.assert_box("box.obj", variant)

    def test_a_concave_face_is_cut_within_its_outline(self):
        outline = np.array([[2, 1, 0], [1, 1, 0], [1, 2, 0], [0, 2, 0], [0, 0, 0], [2, 0, 0]])
        points, faces = self.convert("l.obj", obj_text(outline, [range(6)]))
        a, b, c = points[faces].transpose(1, 0, 2)
        self.assertEqual(np.abs(np.cross(b - a, c - a)[:, 2]).sum() / 2, 3)

    def test_seams_materials_and_unused_vertices_keep_the_order_and_the_texture(self):
        (self.folder / "maps").mkdir()
        Image.new("RGB", (2, 2), "red").save(self.folder / "maps/my skin.png")
        self.write("my box.mtl", "newmtl skin\nKd 0 0 0\nmap_Kd -s 1 1 1 -clamp on maps\\my skin.png\n"
                                 "newmtl blue\nKd 0 0 1\n")
        text = "mtllib my box.mtl\n" + obj_text([*BOX, (9, 9, 9)], []) + "vt 0 0.25\nvt 1 0.5\n"
        for i, quad in enumerate(QUADS):
            text += f"usemtl {'blue' if i % 3 else 'skin'}\nf " + " ".join(f"{v + 1}/{i % 2 + 1}" for v in quad) + "\n"
        points, faces = self.convert("box.obj", text)
        self.assertEqual(self.result.stderr, "")
        np.testing.assert_array_equal(points, [*BOX, (9, 9, 9)])
        self.assertAlmostEqual(volume(points, faces), 6)
        uvs = self.rows("vt")
        self.assertEqual({tuple(uvs[int(corner.split("/")[1]) - 1]) for face in self.rows("f") for corner in face},
                         {("0", "0.25"), ("1", "0.5")})
        library = (self.folder / "out.mtl").read_text()
        self.assertRegex(library, r"(?s)skin_0\nKd 1 1 1.*map_Kd out_texture0.png\nnewmtl blue_1\nKd 0 0 1")
        self.assertEqual(Image.open(self.folder / "out_texture0.png").getpixel((0, 0)), (255, 0, 0))

    def test_colours_come_after_a_vertex_or_as_polypaint(self):
        text = obj_text(BOX, QUADS)
        lines = text.splitlines(True)
        for variant in ("".join(line.replace("\n", " 1 0.2 0\n") for line in lines[:8]) + "".join(lines[8:]),
                        "".join(line.replace("\n", " 255 51 0\n") for line in lines[:8]) + "".join(lines[8:]),
                        text + "#MRGB " + "ffff3300" * 8 + "\n"):
            self.assert_box("box.obj", variant)
            self.assertEqual(self.rows("v")[7][3:], ["1", "0.2", "0"])

    def test_missing_materials_are_a_warning_and_no_other_file_is_taken_in(self):
        self.write("secret.txt", "newmtl a\nKd 1 0 0\n")
        self.write("a.mtl", "newmtl a\nmap_Kd secret.txt\n")
        self.assert_box("box.obj", "mtllib secret.txt\nmtllib a.mtl\nusemtl a\n" + obj_text(BOX, QUADS))
        self.assertIn("materials in secret.txt were not found", self.result.stderr)
        self.assertIn("texture secret.txt is left out", self.result.stderr)
        self.assertNotIn("Kd 1 0 0", (self.folder / "out.mtl").read_text())

    def test_another_programs_materials_are_not_replaced(self):
        self.write("out.mtl", "newmtl shared_by_other_scans\n")
        for _ in range(2):
            self.assert_box("box.obj", obj_text(BOX, QUADS))
            self.assertEqual(self.rows("mtllib"), [["out_2.mtl"]])
        self.assertEqual((self.folder / "out.mtl").read_text(), "newmtl shared_by_other_scans\n")

    def test_only_some_faces_may_have_texture_coordinates(self):
        faces = "f 1 2 3\nf 1/1 2/1\nf 4 5 6\nf 6/2 7/2 8/2\nf 1 3 5\n"
        self.convert("a.obj", obj_text(BOX, []) + "vt 0.25 0.25\nvt 0.5 0.75\n" + faces)
        uvs = self.rows("vt")
        given = [[uvs[int(corner.split("/")[1]) - 1] == ["0.5", "0.75"] for corner in face] for face in self.rows("f")]
        self.assertEqual(given, [[has] * 3 for has in (False, False, True, False)])
        self.assertNotIn(["0.25", "0.25"], uvs)

    def test_faults_are_named_with_their_line(self):
        text = obj_text(BOX, QUADS)
        for contents, cause in ((text + "f 1 2 9\n", "line 15: a face has vertex 9, but there are only 8"),
                                (text + "f 0 1 2\n", 'line 15: "0" is not a corner'),
                                (text + "f 1 2 -9\n", 'line 15: "-9" is not a corner'),
                                (text + "f 1 2", "line 15: the file ends within a face"),
                                ("v 1 nan 3\n" + text, 'line 1: "nan" is not a number'),
                                ("v\u00a01 2 3\n" + text, "line 1: \"v\u00a01\" has a character"),
                                (obj_text(BOX, []), "8 points but no faces"), ("", "empty"),
                                (text.encode("utf-16"), "UTF-16")):
            self.assertIn(cause, self.refusal("box.obj", contents))

    def test_up_stands_a_scan_upright(self):
        points, _ = self.convert("box.obj", obj_text(BOX, QUADS), "--up", "z")
        np.testing.assert_allclose(points, BOX[:, [0, 2, 1]] * [1, 1, -1], atol=1e-6)


class PlyTest(MeshTest):
    def test_each_encoding_gives_the_same_coloured_box(self):
        vertex = [("double", "d", "x"), ("float32", "f", "y"), ("short", "h", "z"),
                  ("float", "f", "quality"), *(("uchar", "B", name) for name in ("red", "green", "blue"))]
        rows = [(x, y, int(z), 0.5, 255, 51, 0) for x, y, z in BOX.tolist()]
        for kind in ("ascii", "binary_little_endian", "binary_big_endian"):
            contents = ply(kind, vertex, rows, QUADS, "comment by a scanner\n")
            head, body = contents.split(b"end_header\n")
            for variant in (contents, (head + b"end_header\n").replace(b"\n", b"\r\n") + body):
                self.assert_box("box.ply", variant)
                self.assertEqual(self.rows("v")[0][3:], ["1", "0.2", "0"])

    def test_every_type_of_number_is_read_in_either_byte_order(self):
        ends = {"char": ("b", -100), "uchar": ("B", 200), "short": ("h", -30000), "ushort": ("H", 60000),
                "int": ("i", -70000), "uint": ("I", 3 << 30), "float": ("f", -0.375), "double": ("d", 0.625)}
        for type, (code, end) in ends.items():
            rows = [(end, 0, 1), (0, end, 1), (1, 0, end)]
            for kind in ("binary_little_endian", "binary_big_endian"):
                points, _ = self.convert("a.ply", ply(kind, [(type, code, axis) for axis in "xyz"], rows, [[0, 1, 2]]))
                np.testing.assert_allclose(points, rows, rtol=1e-6)

    def test_triangles_keep_their_colours_and_get_normals(self):
        corners = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]
        vertex = [*XYZ, *(("uchar", "B", name) for name in ("red", "green", "blue"))]
        rows = [(*corner, 51 * i, 0, 255) for i, corner in enumerate(corners)]
        _, faces = self.convert("a.ply", ply("ascii", vertex, rows, [[0, 1, 2], [0, 1], [2, 1, 3]]))
        np.testing.assert_array_equal(faces, [[0, 1, 2], [2, 1, 3]])
        np.testing.assert_allclose(np.array(self.rows("v"), float)[:, 3], [0, 0.2, 0.4, 0.6], atol=1e-3)
        self.assertEqual({tuple(row) for row in self.rows("vn")}, {("0", "0", "1")})

    def test_strips_alternate_their_winding(self):
        contents = ply("ascii", XYZ, BOX.tolist(), [[0, 1, 2, 3, 6, 7, 4, 5, 0, 1, -1, 0, 2, 4, 6, -1, 1, 5, 3, 7]])
        self.assert_box("box.ply", contents.replace(b"element face", b"element tristrips"))

    def test_faces_bring_their_texture_coordinates(self):
        Image.new("RGB", (2, 2), "red").save(self.folder / "skin.jpg")
        contents = ply("ascii", XYZ, BOX.tolist(), [[0, 1, 2]], "comment TextureFile skin.jpg\n")
        contents = contents.replace(b"end_header", b"property list uchar float texcoord\nend_header")
        self.convert("box.ply", contents + b"6 0 0.25 0.5 0.75 1 1\n")
        self.assertEqual(self.rows("vt")[:3], [["0", "0.25"], ["0.5", "0.75"], ["1", "1"]])
        self.assertIn("map_Kd out_texture0.jpg", (self.folder / "out.mtl").read_text())

    def test_faults_are_named(self):
        text, binary = (ply(kind, XYZ, BOX.tolist(), QUADS) for kind in ("ascii", "binary_big_endian"))
        for contents, cause in ((binary[:-5], "face 6 of 6: the file ends here"),
                                (text.replace(b"4 1 5 7 3", b"4 1 5 8 3"), "line 23: face 6 of 6: it has vertex 8"),
                                (text.replace(b"1.0 2.0 3.0", b"1.0 two 3.0"), 'line 17: vertex 8 of 8: "two"'),
                                (binary.replace(b"vertex 8", b"vertex 2000000000"), "too short"),
                                (ply("ascii", XYZ, BOX.tolist(), []), "point cloud"),
                                (text[:40], "no end_header"), (b"hello\n", "not PLY")):
            self.assertIn(cause, self.refusal("box.ply", contents))


class StlTest(MeshTest):
    TEXT = "solid box\n" + "".join(
        "facet normal 0 0 0\n outer loop\n" + "".join(f"  vertex {x} {y} {z}\n" for x, y, z in corners)
        + " endloop\nendfacet\n" for corners in BOX[TRIANGLES]) + "endsolid box\n"

    def test_corners_are_joined(self):
        for contents in (stl_bytes(BOX, TRIANGLES), stl_bytes(BOX, TRIANGLES) + b"\0\0", self.TEXT, self.TEXT.upper()):
            points, faces = self.convert("box.stl", contents)
            self.assertEqual(len(points), 8)
            np.testing.assert_array_equal(points[faces], BOX[TRIANGLES])

    def test_a_size_that_bvh_could_not_read_back_is_refused(self):
        self.write("far.stl", stl_bytes(BOX * 3e17, TRIANGLES))
        self.assertIn("past the limit of 1e18", self.posefield("convert", "far.stl", "-o", "far.bvh", status=1).stderr)
        self.assertFalse((self.folder / "far.bvh").exists())

    def test_many_loose_triangles_are_joined_only_where_they_meet(self):
        loose = np.random.default_rng(1).permutation(3 * 600).reshape(600, 3).astype(float)
        triangles = np.tile(np.arange(600).reshape(200, 3), (2, 1))
        points, faces = self.convert("a.stl", stl_bytes(loose, triangles))
        np.testing.assert_array_equal(points, loose)
        np.testing.assert_array_equal(faces, triangles)

    def test_a_file_cut_short_is_refused(self):
        self.assertIn("counts 12 triangles but holds 11", self.refusal("a.stl", stl_bytes(BOX, TRIANGLES)[:-9]))
        self.assertIn("ends within a facet", self.refusal("a.stl", self.TEXT[:-25]))
        self.assertIn("too short", self.refusal("a.stl", "\ufeff"))


class PosedTest(MeshTest):
    def assert_as_sampled(self, *arguments):
        self.posefield("convert", *arguments, "-o", "out.obj")
        points, _ = read_obj(self.folder / "out.obj")
        bounds = self.sample(*arguments, "--bounds")[0]["bounds"]
        np.testing.assert_allclose([points.min(0), points.max(0)], np.reshape(bounds, (2, 3)), rtol=1e-5, atol=1e-5)
        return points

    def test_the_ball_or_a_time_poses_it(self):
        scene = POSES / "mushroom.posefield"
        poses = [self.assert_as_sampled(scene, *how) for how in (("--at", "0.4,0.7"), ("--time", "1.3"), ("--time", "0"))]
        self.assertGreater(min(np.abs(poses[0] - poses[2]).max(), np.abs(poses[1] - poses[2]).max()), 0.01)

    def test_a_skinned_character_keeps_its_vertices(self):
        points = self.assert_as_sampled(corpus("gltf/Fox.glb"), "--clip", "Run", "--time", "0.3")
        self.assertEqual(len(points), 1728)

    def test_names_stay_words(self):
        self.write("a.posefield", {"posefield": 2, "character": {"joints": [{"name": "a\nv 9 9 9", "shapes": [{"shape": "box"}]}]}})
        self.assertLess(self.assert_as_sampled("a.posefield", "--time", "0").max(), 1)

    def test_what_cannot_apply_is_refused(self):
        scene = POSES / "mushroom.posefield"
        self.posefield("convert", scene, "--time", "1,2", "-o", "a.obj", status=2)
        self.posefield("convert", scene, "--at", "1,2", "-o", "a.glb", status=2)
        self.write("a.posefield", json.dumps({"posefield": 2, "character": {"joints": [{"name": "a"}]}}))
        self.assertIn("no mesh", self.posefield("convert", "a.posefield", "-o", "a.obj", status=1).stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a.posefield"])


if __name__ == "__main__":
    main()
