#!/usr/bin/env python3
"""Packs a built program as a release archive and as npm packages. It needs Python 3.11 and npm."""

import argparse
import hashlib
import json
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CRATE: dict[str, Any] = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["package"]
LICENCES = ["LICENSE-APACHE", "LICENSE-MIT"]


class Platform(NamedTuple):
    """As Node.js names it."""

    os: str
    cpu: str

    @property
    def package(self) -> str:
        return f"git-medic-{self.os}-{self.cpu}"

    @property
    def program(self) -> str:
        return "git-medic.exe" if self.os == "win32" else "git-medic"


PLATFORMS = {
    "x86_64-unknown-linux-gnu": Platform("linux", "x64"),
    "aarch64-unknown-linux-gnu": Platform("linux", "arm64"),
    "x86_64-apple-darwin": Platform("darwin", "x64"),
    "aarch64-apple-darwin": Platform("darwin", "arm64"),
    "x86_64-pc-windows-msvc": Platform("win32", "x64"),
    "aarch64-pc-windows-msvc": Platform("win32", "arm64"),
}


def archive(target: str, program: Path, out: Path) -> None:
    """It unpacks into a prefix, such as ~/.local."""
    path = out / f"git-medic-{target}.tar.gz"
    with tarfile.open(path, "w:gz", dereference=True) as tar:
        tar.add(program, f"bin/{PLATFORMS[target].program}")
        # The wheel's man folder is a link, which a checkout on Windows may have made a file.
        for folder in sorted((ROOT / "packaging/wheel/data/share").iterdir()):
            if folder.name != "man":
                tar.add(folder, f"share/{folder.name}")
        tar.add(ROOT / "man", "share/man/man1")
        for name in LICENCES:
            tar.add(ROOT / name, f"share/doc/git-medic/{name}")
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    Path(f"{path}.sha256").write_bytes(f"{digest}  {path.name}\n".encode())


def npm_pack(manifest: dict[str, Any], files: dict[str, Path], out: Path) -> None:
    shared = {key: CRATE[key] for key in ["version", "description", "license"]}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "package.json").write_text(json.dumps(manifest | shared, indent=2), "utf-8")
        for name, source in (files | {name: ROOT / name for name in LICENCES}).items():
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(source, folder / name)
        # On Windows it is npm.cmd, which only a search finds.
        npm = shutil.which("npm") or "npm"
        subprocess.run([npm, "pack", "--silent", "--pack-destination", out], cwd=folder, check=True)


def platform_package(platform: Platform, program: Path, out: Path) -> None:
    manifest = {"name": platform.package, "os": [platform.os], "cpu": [platform.cpu], "preferUnplugged": True}
    if platform.os == "linux":
        manifest["libc"] = ["glibc"]
    npm_pack(manifest, {platform.program: program}, out)


def main_package(out: Path) -> None:
    pages = {f"man/{page.name}": page for page in sorted((ROOT / "man").iterdir())}
    manifest = {
        "name": "git-medic",
        "keywords": CRATE["keywords"],
        "bin": {"git-medic": "git-medic.js"},
        "man": list(pages),
        "engines": {"node": ">=18"},
        # It depends on no platform's package: npm would ask the registry for that name, which anyone could publish.
    }
    files = {"git-medic.js": ROOT / "packaging/npm/git-medic.js", "README.md": ROOT / "README.md"}
    npm_pack(manifest, files | pages, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=PLATFORMS)
    parser.add_argument("program", type=Path, help="the binary that was built for it")
    parser.add_argument("--out", type=Path, default=ROOT / "target/packages")
    args = parser.parse_args()
    if not args.program.is_file():
        parser.error(f"there is no {args.program}")
    out: Path = args.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    archive(args.target, args.program, out)
    platform_package(PLATFORMS[args.target], args.program, out)
    main_package(out)


if __name__ == "__main__":
    main()
