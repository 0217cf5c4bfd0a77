#!/usr/bin/env python3
"""Downloads Trilinos from a made-up mirror in a folder, under various settings of apt."""

import hashlib
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

DOWNLOAD = Path(__file__).resolve().parents[2] / "cmake/embedded/download-trilinos"
ARCHIVE = "trilinos_13.2.0.orig.tar.gz"


def checksums(folder: Path, names: list[str]) -> str:
    files = {name: (folder / name).read_bytes() for name in names}
    return "".join(f" {hashlib.sha256(b).hexdigest()} {len(b)} {n}\n" for n, b in files.items())


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def make_mirror(mirror: Path) -> None:
    """The system is on the suite "later", and Trilinos in the older ones."""
    files = [ARCHIVE, "trilinos_13.2.0-1.dsc"]
    for name in files:
        write(mirror / "pool" / name, name)
    source = (
        "Package: trilinos\nBinary: trilinos-dev\nVersion: 13.2.0-1\nDirectory: pool\n"
        f"Checksums-Sha256:\n{checksums(mirror / 'pool', files)}"
    )
    for suite, part, text in (
        ("bookworm", "main", source),
        ("jammy", "universe", source),
        ("later", "main", source.replace("trilinos", "other")),
    ):
        folder, index = mirror / "dists" / suite, f"{part}/source/Sources"
        write(folder / index, text)
        write(
            folder / "Release",
            f"Label: Debian\nSuite: {suite}\nCodename: {suite}\nComponents: {part}\n"
            f"Date: Sat, 10 Jun 2023 00:00:00 UTC\nSHA256:\n{checksums(folder, [index])}",
        )


class Download(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.system = Path(folder.name)
        make_mirror(self.system / "mirror")
        for name in ("var/lib/apt/lists/partial", "var/cache/apt", "etc/apt/preferences.d"):
            (self.system / name).mkdir(parents=True)
        write(
            self.system / "etc/apt/sources.list", f"deb-src file:{self.system}/mirror later main\n"
        )
        write(
            self.system / "apt.conf",
            f'Dir "{self.system}/"; Dir::State::Status "/dev/null"; APT::Sandbox::User "root";\n'
            'Acquire::AllowInsecureRepositories "1"; APT::Get::AllowUnauthenticated "1";\n',
        )
        self.set("")
        self.call("apt-get", "update")

    def set(self, settings: str) -> None:
        write(self.system / "etc/apt/apt.conf.d/50test", settings + "\n")

    def call(self, *command: str) -> None:
        environment = {**os.environ, "APT_CONFIG": str(self.system / "apt.conf")}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def require_download(self) -> None:
        self.call("bash", str(DOWNLOAD), str(self.system / "download"))
        self.assertEqual((self.system / "download" / ARCHIVE).read_text(), ARCHIVE)

    def test_plain(self) -> None:
        self.require_download()

    def test_default_release(self) -> None:
        self.set('APT::Default-Release "later";')
        self.require_download()

    def test_default_release_of_apt_get_alone(self) -> None:
        self.set('Binary::apt-get::APT::Default-Release "later";')
        self.require_download()

    def test_part_of_a_source_only(self) -> None:
        self.set('APT::Get::Dsc-Only "1";')
        self.require_download()

    def test_simulation(self) -> None:
        self.set('APT::Get::Simulate "1";')
        self.require_download()

    def test_hook_that_fails(self) -> None:
        self.set('APT::Update::Pre-Invoke { "false"; };')
        self.require_download()


if __name__ == "__main__":
    unittest.main()
