"""Make the stand-alone app and its archive in dist/. `python dev.py build` runs this."""

import filecmp
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tomllib
from itertools import combinations
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK, DIST = (Path(os.environ.get("CLUSTERLAB_WORK", ROOT), name) for name in ("build", "dist"))
ENVIRONMENT, PREPARED = WORK / "environment", WORK / "prepared"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
APP = DIST / ("ClusterLab.app" if sys.platform == "darwin" else "ClusterLab")


def main() -> None:
    print("Installing the pinned packages", flush=True)
    install()
    print("Compiling the kernels", flush=True)
    shutil.rmtree(PREPARED, ignore_errors=True)
    python(HERE / "prepare.py", PREPARED)
    print("Freezing", flush=True)
    python(
        "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level", "WARN",
        "--workpath", WORK, "--distpath", DIST, HERE / "clusterlab.spec", "--", PREPARED,
    )  # fmt: skip
    print("Packing", flush=True)
    if sys.platform == "linux":
        link_twins()
    for path in APP, archive():
        print(f"{mebibytes(path):4.0f} MiB  {os.path.relpath(path, ROOT)}")


def python(*words: object) -> None:
    if status := subprocess.call([str(word) for word in (PYTHON, *words)]):
        sys.exit(status)


def install() -> None:
    """An environment of the build's own, so that nothing else that is installed gets in."""
    pins, stamp = HERE / "requirements.txt", ENVIRONMENT / "installed.txt"
    wanted = f"{sys.version}\n{ROOT}\n{pins.read_text('utf-8')}"
    pip = "-m", "pip", "--disable-pip-version-check"
    if not stamp.exists() or stamp.read_text("utf-8") != wanted:
        subprocess.run([sys.executable, "-m", "venv", "--clear", ENVIRONMENT], check=True)
        python(*pip, "install", "--quiet", "--no-deps", "--no-compile", "--requirement", pins)
        stamp.write_text(wanted, "utf-8")
    python(
        *pip, "install", "--quiet", "--no-deps", "--no-build-isolation", "--force-reinstall", ROOT
    )
    python(*pip, "check")  # fails if the pins lack something that pyproject.toml asks for


def link_twins() -> None:
    """Store large files that are the same, such as the two programs, once."""
    large = [path for path in APP.rglob("*") if path.lstat().st_size > 2**20]
    for first, second in combinations(large, 2):
        if filecmp.cmp(first, second, shallow=False):
            second.unlink()
            second.hardlink_to(first)


def archive() -> Path:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    system = "macos" if sys.platform == "darwin" else platform.system()
    name = f"ClusterLab-{version}-{system.lower()}-{platform.machine().lower()}"
    if os.name == "nt":
        return Path(shutil.make_archive(str(DIST / name), "zip", DIST, APP.name))
    path = DIST / f"{name}.tar.gz"  # a zip would lose the links between files
    with tarfile.open(path, "w:gz", compresslevel=6) as tar:
        tar.add(APP, APP.name)
    return path


def mebibytes(path: Path) -> float:
    files = map(Path.lstat, (path, *path.rglob("*")))
    return sum({file.st_ino: file.st_size for file in files}.values()) / 2**20


if __name__ == "__main__":
    main()
