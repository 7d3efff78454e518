"""Builds glTF files for tests, and takes written ones apart."""

import base64
import ctypes
import ctypes.util
import json
import math
import struct
import zlib

COMPONENTS = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
QUAD = [(0, 0, 0), (1, 0, 0), (0, 2, 0), (1, 2, 0.5)]
QUAD_INDICES = [0, 1, 2, 2, 1, 3]


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return [math.sin(half) * part / math.hypot(*axis) for part in axis] + [math.cos(half)]


def shift(x, y, z):
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]


def png(red=255):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(bytes([0, red, 128, 0]))) + chunk(b"IEND", b""))


def pack(rows, code, stride=0):
    return b"".join(struct.pack(f"<{len(row)}{code}", *row).ljust(stride, b"\xee") for row in rows)


class Gltf(dict):
    """A document, with the bytes of its first buffer in `data`."""

    def __init__(self, nodes, roots=(0,)):
        super().__init__(asset={"version": "2.0"}, scene=0, scenes=[{"nodes": list(roots)}],
                         nodes=nodes)
        self.data = b""

    def add(self, section, item):
        self.setdefault(section, []).append(item)
        return len(self[section]) - 1

    def view(self, data, **members):
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **members}
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def describe(self, rows, code="f", **members):
        """An accessor without data."""
        if code == "f" and len(rows[0]) in (1, 3):
            columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}f", pack(rows, code))))
            members = {"min": list(map(min, columns)), "max": list(map(max, columns)), **members}
        return self.add("accessors", {"componentType": COMPONENTS[code], "count": len(rows),
                                      "type": TYPES[len(rows[0])], **members})

    def accessor(self, rows, code="f", stride=0, **members):
        rows = [row if isinstance(row, (list, tuple)) else [row] for row in rows]
        view = self.view(pack(rows, code, stride), **({"byteStride": stride} if stride else {}))
        return self.describe(rows, code, bufferView=view, **members)

    def sparse(self, count, changes):
        """Zero vectors, but for `changes`."""
        return self.describe([changes.get(i, (0, 0, 0)) for i in range(count)], sparse={
            "count": len(changes),
            "indices": {"bufferView": self.view(bytes(changes)), "componentType": COMPONENTS["B"]},
            "values": {"bufferView": self.view(pack(changes.values(), "f"))}})

    def animate(self, name, *tracks):
        """Each track is (node, path, interpolation, times, output accessor)."""
        self.add("animations", {
            "name": name,
            "channels": [{"sampler": i, "target": {"node": track[0], "path": track[1]}}
                         for i, track in enumerate(tracks)],
            "samplers": [{"interpolation": kind, "input": self.accessor(times), "output": output}
                         for _, _, kind, times, output in tracks]})

    def require(self, extension):
        self.add("extensionsUsed", extension)
        self.add("extensionsRequired", extension)

    def document(self, **buffer):
        first = [{"byteLength": len(self.data), **buffer}] if self.data else []
        buffers = first + self.get("buffers", [])
        return {**self, "buffers": buffers} if buffers else dict(self)

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps(self.document(uri=uri))

    def binary(self):
        text = json.dumps(self.document(), separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def quad():
    """One node with two triangles."""
    file = Gltf([{"name": "quad", "mesh": 0}])
    file.add("meshes", {"primitives": [{"attributes": {"POSITION": file.accessor(QUAD)},
                                        "indices": file.accessor(QUAD_INDICES, "H")}]})
    return file


def puppet(image_uri=None):
    """Skins, morphs, a texture and every interpolation, on nodes that exporters make awkward."""
    file = Gltf([
        {"name": "hand", "translation": [0, 1, 0], "scale": [-1, 1, 2], "children": [5]},
        {"name": "arm", "matrix": [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 0, 1, 0, 1], "children": [0]},
        {"name": "hips", "rotation": turn((1, 1, 0), 20), "children": [1, 4]},
        {"name": "body", "mesh": 0, "skin": 0},
        {"name": "arm", "translation": [1, 0, 0], "mesh": 1, "weights": [0.25, 0]},
        {"mesh": 1, "extras": {"note": "a prop"}},
        {"name": "cape", "mesh": 0, "skin": 1},
    ], roots=(2, 3, 6))
    indices = file.accessor(QUAD_INDICES, "B")
    file.add("meshes", {"primitives": [{"indices": indices, "material": 0, "attributes": {
        "POSITION": file.accessor(QUAD, stride=16),
        "TEXCOORD_0": file.accessor([(0, 0), (65535, 0), (0, 65535), (65535, 65535)], "H",
                                    normalized=True),
        "JOINTS_0": file.accessor([(0, 0, 0, 0), (0, 1, 0, 0), (1, 2, 0, 0), (2, 0, 0, 0)], "B"),
        "WEIGHTS_0": file.accessor([(255, 0, 0, 0), (55, 200, 0, 0), (127, 128, 0, 0),
                                    (255, 0, 0, 0)], "B", normalized=True)}}]})
    file.add("meshes", {"extras": {"targetNames": ["wide", "tall"]}, "primitives": [{
        "mode": 5, "attributes": {"POSITION": file.accessor(QUAD)},
        "targets": [{"POSITION": file.sparse(4, {1: (9, 0, 0), 3: (7, 0, 1)})},
                    {"POSITION": file.accessor([(0, 0, 0), (0, 0, 0), (0, 8, 0), (0, 8, 0)])}]}]})
    file.add("skins", {"joints": [2, 1, 0], "inverseBindMatrices": file.accessor(
        [shift(0, 0, 0), shift(0, -1, 0), shift(0, -2, 0)])})
    file.add("skins", {"joints": [0, 2, 1]})
    file.add("images", {"uri": image_uri} if image_uri
             else {"bufferView": file.view(png()), "mimeType": "image/png"})
    file.add("textures", {"source": 0, "sampler": file.add("samplers", {"wrapS": 33648})})
    transform = {"offset": [0, 1], "rotation": math.pi / 2, "scale": [2, 1]}
    texture = {"index": 0, "extensions": {"KHR_texture_transform": transform}}
    file.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": texture},
                           "extensions": {"VENDOR_sheen": {"amount": 0.1234567890123}}})
    file["extensionsUsed"] = ["VENDOR_sheen", "KHR_texture_transform"]
    shorts = [[round(32767 * part) for part in turn((0, 0, 1), angle)] for angle in (0, 90, 180)]
    file.animate(
        "wave",
        (0, "rotation", "LINEAR", [0, 1, 2], file.accessor(shorts, "h", normalized=True)),
        (2, "translation", "STEP", [0.25, 1.5], file.accessor([(0, 0, 1), (3, 0, 0)])),
        (4, "weights", "LINEAR", [0, 2], file.accessor([0, 1, 1, 0])))
    still = (0, 0, 0, 0)
    file.animate(
        "sway",
        (2, "rotation", "CUBICSPLINE", [0, 2], file.accessor(
            [still, turn((0, 1, 0), 0), (0, 1, 0, 0), (1, 0, 0, 0), turn((0, 1, 0), 80), still])),
        (0, "scale", "CUBICSPLINE", [0, 0.5], file.accessor(
            [(0, 0, 0), (1, 1, 1), (4, 0, 0), (0, 2, 0), (2, 1, 3), (0, 0, 0)])),
        (5, "weights", "CUBICSPLINE", [0, 2], file.accessor([0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0])))
    return file


def meshopt_puppet():
    """The puppet with the views of its positions, and of its last keys, compressed."""
    library = ctypes.CDLL(ctypes.util.find_library("meshoptimizer"))
    size, file, decoded = ctypes.c_size_t, puppet(), 0
    for index, stride in ((1, 16), (len(file["bufferViews"]) - 1, 4)):
        view, room = file["bufferViews"][index], ctypes.create_string_buffer(4096)
        plain = file.data[view["byteOffset"]:][:view["byteLength"]]
        count = len(plain) // stride
        length = library.meshopt_encodeVertexBuffer(room, size(4096), plain, size(count), size(stride))
        file.view(room.raw[:length])
        packed = {**file["bufferViews"].pop(), "count": count, "byteStride": stride,
                  "mode": "ATTRIBUTES"}
        view.update(buffer=1, byteOffset=decoded, extensions={"EXT_meshopt_compression": packed})
        decoded += len(plain)
    file.add("buffers", {"byteLength": decoded,
                         "extensions": {"EXT_meshopt_compression": {"fallback": True}}})
    file.require("EXT_meshopt_compression")
    return file


def read(path):
    """The document, and the bytes of each of its buffers; None for a buffer without any."""
    contents, chunk = path.read_bytes(), None
    if contents.startswith(b"glTF"):
        end = 20 + struct.unpack_from("<I", contents, 12)[0]
        contents, chunk = contents[20:end], contents[end + 8:]
    document = json.loads(contents)

    def fetch(index, buffer):
        uri = buffer.get("uri")
        if uri is None:
            return chunk if index == 0 else None
        return (base64.b64decode(uri.split(",")[1]) if uri.startswith("data:")
                else (path.parent / uri).read_bytes())

    return document, [fetch(*each) for each in enumerate(document.get("buffers", []))]


def view_bytes(document, buffers, index):
    """What a view holds, still compressed if it is."""
    view = document["bufferViews"][index]
    view = view.get("extensions", {}).get("EXT_meshopt_compression", view)
    start = view.get("byteOffset", 0)
    return buffers[view["buffer"]][start:start + view["byteLength"]]
