"""What a glTF file's URIs may and may not bring into an export."""

import os
import socket

from support import gltf_files
from support.programs import ProgramTest, main

SECRET = b"my password is swordfish, and this line is only here to fill the space\n" * 20


class UriTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.file = gltf_files.puppet()
        (self.folder / "model").mkdir()

    def convert(self, text, status):
        source = self.write("model/a.gltf", text)
        result = self.posefield("convert", source, "-o", "out.glb", status=status)
        self.assertEqual((self.folder / "out.glb").exists(), status == 0)
        return result.stderr

    def test_a_file_that_is_not_a_buffer_is_refused(self):
        secret = SECRET[:len(self.file.data)]
        self.write("notes.txt", secret)
        self.write("model/notes.bin", secret)
        self.write("model/vault.kdbx", self.file.data)
        self.write("wallet.bin", self.file.data + secret)
        (self.folder / "model/link.bin").symlink_to("vault.kdbx")
        (self.folder / "model/far.bin").symlink_to("../wallet.bin")
        os.mkfifo(self.folder / "model/pipe.bin")
        absolute = self.write("model/real.bin", self.file.data)
        for uri in ("../notes.txt", "%2e%2e%2fnotes.txt", "..\\notes.txt", "notes.bin", "vault.kdbx",
                    "vault.kdbx%00.bin", "link.bin", "../wallet.bin", "far.bin", "pipe.bin", ".",
                    str(absolute), absolute.as_uri(), "%2F" + str(absolute)[1:]):
            with self.subTest(uri):
                self.assertIn("buffers[0].uri", self.convert(self.file.text(uri), 1))

    def test_real_side_files_may_be_in_a_neighbouring_folder(self):
        file = gltf_files.puppet("..\\maps\\skin.png")
        self.write("maps/skin.png", gltf_files.png(7))
        self.write("data/a.bin", file.data)
        self.assertNotIn("left out", self.convert(file.text("../data/a.bin"), 0))
        self.assertIn(gltf_files.png(7), (self.folder / "out.glb").read_bytes())

    def test_a_file_that_is_not_an_image_is_left_out_with_a_warning(self):
        absolute = self.write("model/notes.png", SECRET)
        os.mkfifo(self.folder / "model/pipe.png")
        for uri in ("notes.png", "../model/notes.png", str(absolute), "pipe.png", "missing.png"):
            with self.subTest(uri):
                self.assertIn("images[0] is left out", self.convert(gltf_files.puppet(uri).text(), 0))
                self.assertNotIn(b"swordfish", (self.folder / "out.glb").read_bytes())

    def test_nothing_is_fetched_from_the_network(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.setblocking(False)
            address = f"http://127.0.0.1:{server.getsockname()[1]}/a"
            self.assertIn("not a relative path", self.convert(self.file.text(address + ".bin"), 1))
            self.assertIn("not a relative path",
                          self.convert(gltf_files.puppet(address + ".png").text(), 0))
            self.assertRaises(BlockingIOError, server.accept)

    def test_bytes_that_no_view_uses_stay_behind(self):
        self.file.data += SECRET
        self.convert(self.file.text(), 0)
        self.assertNotIn(b"swordfish", (self.folder / "out.glb").read_bytes())


if __name__ == "__main__":
    main()
