"""Lays the wrapper and the native libraries out as a tarball for Unity's package manager."""

import argparse
import io
import json
import tarfile
import uuid
from pathlib import Path, PurePosixPath

HERE = Path(__file__).resolve().parent
NAME = "org.throng.throng"
# For each of .NET's runtimes: Unity's player, its editor's system, and the CPU.
PLATFORMS = {"linux-x64": ("Linux64", "Linux", "x86_64"), "win-x64": ("Win64", "Windows", "x86_64"), "osx-arm64": ("OSXUniversal", "OSX", "ARM64")}
PLUGIN = """PluginImporter:
  serializedVersion: 2
  isPreloaded: 0
  platformData:
  - first:
      Any:
    second:
      enabled: 0
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: {2}
        DefaultValueInitialized: true
        OS: {1}
  - first:
      Standalone: {0}
    second:
      enabled: 1
      settings:
        CPU: {2}
"""


def meta_of(path: PurePosixPath, is_folder: bool) -> bytes:
    """Unity ignores a package's file that has none. The id follows from the path, so it lasts from release to release."""
    text = f"fileFormatVersion: 2\nguid: {uuid.uuid5(uuid.NAMESPACE_URL, f'{NAME}/{path}').hex}\n"
    if is_folder:
        text += "folderAsset: yes\n"
    elif path.parts[0] == "Plugins":
        text += PLUGIN.format(*PLATFORMS[path.parts[1]])
    return text.encode()


def gather(version: str, native: Path) -> dict[PurePosixPath, bytes]:
    manifest = {
        "name": NAME,
        "version": version,
        "displayName": "Throng",
        "description": "Game crowds as SIMD, multithreaded batch kernels. No Unity editor has run this package.",
        "unity": "2021.3",
        "license": "MIT",
    }
    files = {"package.json": json.dumps(manifest, indent=2).encode(), "LICENSE.md": (HERE.parents[1] / "LICENSE").read_bytes()}
    for path in (HERE / "Throng").rglob("*.*"):
        files[f"Runtime/{path.relative_to(HERE / 'Throng').as_posix()}"] = path.read_bytes()
    for runtime in PLATFORMS:
        files |= {f"Plugins/{runtime}/{path.name}": path.read_bytes() for path in native.glob(f"{runtime}/*.*")}
    if not any(name.startswith("Plugins/") for name in files):
        raise SystemExit(f"{native} has no libraries for any of {', '.join(PLATFORMS)}")
    licences = {path.name: path.read_bytes() for path in sorted(native.glob("*/licenses/*"))}
    files["Third Party Notices.md"] = b"".join(b"# %s\n\n%s\n" % (name.encode(), text) for name, text in licences.items())
    return {PurePosixPath(name): data for name, data in files.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    parser.add_argument("native", type=Path, help="a folder with a folder of libraries for each runtime")
    parser.add_argument("output", type=Path, help="the folder to write in")
    options = parser.parse_args()
    files = gather(options.version, options.native)
    folders = {folder for path in files for folder in path.parents if folder.name}
    files |= {PurePosixPath(f"{path}.meta"): meta_of(path, path in folders) for path in [*files, *folders]}
    with tarfile.open(options.output / f"{NAME}-{options.version}.tgz", "w:gz", compresslevel=6) as tarball:
        for path, data in sorted(files.items()):
            entry = tarfile.TarInfo(f"package/{path}")
            entry.size = len(data)
            tarball.addfile(entry, io.BytesIO(data))


if __name__ == "__main__":
    main()
