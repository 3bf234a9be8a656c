"""Install, run, test and build ClusterLab. Needs only Python 3.11 or later.

python dev.py run [FILE]     start the window
python dev.py test [ARGS]    run the tests; ARGS go to pytest
python dev.py lint           ruff, mypy and import-linter
python dev.py bench [NAMES]  measure speed and memory; options after NAMES go to each
python dev.py pictures       remake the manual's pictures and reference tables
python dev.py build          make the stand-alone app in dist/
python dev.py wine TASK      on Linux, do any of these with Windows' Python, in build/wine/
"""

import hashlib
import os
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PACKAGING = ROOT / "resources" / "packaging"
VENV = Path(os.environ.get("CLUSTERLAB_WORK", ROOT), ".venv")
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SITE_PACKAGES = "Lib/site-packages" if os.name == "nt" else "lib/python*/site-packages"
COMPILE = "import clusterlab_gui.window.precompiling as p; p.finish(p.start(spare_cores=0))"


def call(*words: object, folder: Path | None = ROOT) -> None:
    if status := subprocess.call([str(word) for word in words], cwd=folder):
        sys.exit(status)


def works(*words: str) -> bool:
    """.venv's Python does not if its base has gone, or if it cannot read a .pth file."""
    return PYTHON.exists() and not subprocess.run([PYTHON, *words], capture_output=True).returncode


def install(extra: str = "") -> bool:
    """Make .venv and fill it. False if it already fits pyproject.toml."""
    stamp = VENV / f"installed-{extra or 'app'}.txt"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted and works("-c", "pass"):
        return False
    print("Installing into .venv. The first time takes a few minutes.", flush=True)
    anew = [] if works("-c", "pass") else ["--clear"]
    has_pip = works("-m", "pip", "--version")  # uv makes one without
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", *anew, VENV]):
        sys.exit("Could not make .venv. On Debian and Ubuntu: sudo apt install python3-venv")
    call(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else ".")
    write_paths_in_ascii()
    stamp.write_text(wanted)
    return True


def write_paths_in_ascii() -> None:
    """The install lists our folders in UTF-8, which Python 3.11 reads in the locale's encoding."""
    for file in VENV.glob(f"{SITE_PACKAGES}/*clusterlab.pth"):
        file.write_text(f"import sys; sys.path += {file.read_text('utf-8').splitlines()!a}\n")


def run(*words: str) -> None:
    if install():
        print("Compiling the methods for this processor.", flush=True)
        call(PYTHON, "-c", COMPILE)
    call(PYTHON, ROOT / "main.py", *words, folder=None)


def test(*words: str) -> None:
    install("dev")
    call(PYTHON, "-m", "pytest", *words)


def lint() -> None:
    install("dev")
    call(PYTHON, "-m", "ruff", "check")
    call(PYTHON, "-m", "ruff", "format", "--check")
    call(PYTHON, "-m", "mypy")
    call(PYTHON.with_name("lint-imports"))


def bench(*words: str) -> None:
    install("dev")
    names = list(takewhile(lambda word: not word.startswith("-"), words))
    scripts = {path.stem: path for path in sorted(ROOT.glob("tests/benchmarks/[a-z]*.py"))}
    if unknown := set(names) - set(scripts):
        sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(scripts)}.")
    for name in names or scripts:
        print(f"\n== {name}", flush=True)
        call(PYTHON, scripts[name], *words[len(names) :])


def pictures() -> None:
    install("dev")
    call(PYTHON, ROOT / "docs" / "remake.py")


def build() -> None:
    call(sys.executable, PACKAGING / "build.py")


def wine(*words: str) -> None:
    call(sys.executable, PACKAGING / "wine.py", *words, folder=None)


def main() -> None:
    tasks = {task.__name__: task for task in (run, test, lint, bench, pictures, build, wine)}
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ClusterLab needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](*sys.argv[2:])


if __name__ == "__main__":
    main()
