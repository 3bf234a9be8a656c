"""Run dev.py with a Windows Python under Wine: `python dev.py wine TASK [ARGS]`.

All that this makes is in build/wine, and is used again.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOME = ROOT / "build" / "wine"
PYTHON_FOLDER, ICU_FOLDER, PREFIX = HOME / "python", HOME / "icu", HOME / "prefix"
SYSTEM32 = PREFIX / "drive_c" / "windows" / "system32"
PROGRAMS = "wine", "micromamba", "ld", "objdump"

SETTINGS = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # Ours before Wine's own; and no installers, crash dialog or entries in the Linux menus.
    "WINEDLLOVERRIDES": "ucrtbase,mscms=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
    "LC_ALL": "C.UTF-8",  # in any other, Wine garbles file names
}
"""The variables with which any Windows program starts here."""


def main(words: Sequence[str]) -> int:
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        sys.exit(f"This needs {', '.join(missing)}. See docs/building.md.")
    set_up()
    if words[:1] == ["python"]:
        return python(words[1:])
    return python([windows_path(ROOT / "dev.py"), *words], CLUSTERLAB_WORK=windows_path(HOME))


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def python(words: Sequence[str], **variables: str) -> int:
    variables |= {
        "PYTHONPYCACHEPREFIX": windows_path(HOME / "bytecode"),  # Linux's names other paths
        "PYTHONDONTWRITEBYTECODE": "",  # or each process would compile all that it imports
        "PIP_COMPILE": "no",
        "WINEPATH": f"{windows_path(PYTHON_FOLDER)};{windows_path(PYTHON_FOLDER / 'Library/bin')}",
    }
    boot()
    # Under Wine, Python does not start if its output goes straight to a file.
    with subprocess.Popen(
        ["wine", PYTHON_FOLDER / "python.exe", *words],
        env=os.environ | SETTINGS | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout
        while text := os.read(process.stdout.fileno(), 2**16):
            sys.stdout.buffer.write(text)
            sys.stdout.flush()
    return process.returncode


def boot(environment: Mapping[str, str] | None = None) -> None:
    """Start Wine's services first, or they would inherit a program's pipes and keep them open."""
    quietly("wine", "cmd", "/c", "exit", environment=environment)


def set_up() -> None:
    stamp, wanted = HOME / "ready.txt", hashlib.sha256(Path(__file__).read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up Windows' Python and Wine in build/wine.", flush=True)
    _fetch(PYTHON_FOLDER, "python=3.11")
    _fetch(ICU_FOLDER, "--no-deps", "icu")
    quietly("wine", "winecfg", "-v", "win10")
    _supply_what_wine_lacks()
    stamp.write_text(wanted)


def _fetch(folder: Path, *words: str) -> None:
    if not (folder / "conda-meta" / "history").exists():
        subprocess.run(
            ["micromamba", "create", "--yes", "--quiet", "--root-prefix", HOME / "downloads",
             "--prefix", folder, "--platform", "win-64",
             "--override-channels", "--channel", "conda-forge", *words],
            check=True,
        )  # fmt: skip
        shutil.rmtree(folder / "lib", ignore_errors=True)  # to Windows, this would be Lib


def _supply_what_wine_lacks() -> None:
    """Parts of Windows 10. They go where Windows has them, so that no build takes them in."""
    _install(PYTHON_FOLDER / "ucrtbase.dll")  # NumPy needs the complex functions
    _forward("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})  # Rust's random

    for font in Path("/usr/share/fonts").rglob("DejaVuSans*.ttf"):  # off screen, Qt looks only here
        shutil.copy(font, SYSTEM32.parent / "Fonts")

    # Qt asks each screen for its color profile. "None" will do, and this function returns 0.
    profiles = "OpenColorProfileW CloseColorProfile GetColorProfileFromHandle WcsCreateIccProfile"
    _forward("mscms", dict.fromkeys(profiles.split(), "kernel32.IsDebuggerPresent"))

    # Qt's text converters. Windows' own ICU has no version number in its names.
    (common,), (data,) = (ICU_FOLDER.glob(f"Library/bin/icu{x}[0-9]*.dll") for x in ("uc", "dt"))
    _install(common)
    _install(data)
    headers = subprocess.check_output(["objdump", "-p", common], text=True)
    converters = re.findall(r"\b((ucnv_\w+)_\d+)$", headers, re.IGNORECASE | re.MULTILINE)
    _forward("icuuc", {plain: f"{common.stem}.{numbered}" for numbered, plain in converters})


def _install(library: Path) -> None:
    (SYSTEM32 / library.name).unlink(missing_ok=True)  # it may be a link to Wine's own
    shutil.copy(library, SYSTEM32)


def _forward(name: str, functions: dict[str, str]) -> None:
    """Install a library with no code, each of whose functions is another library's."""
    exports, library = HOME / f"{name}.def", HOME / f"{name}.dll"
    exports.write_text("EXPORTS\n" + "".join(f"{new}={old}\n" for new, old in functions.items()))
    subprocess.run(["ld", "-mi386pep", "--dll", "--entry=0", "-o", library, exports], check=True)
    _install(library)


def quietly(*words: str, environment: Mapping[str, str] | None = None) -> None:
    nowhere, variables = subprocess.DEVNULL, environment or os.environ | SETTINGS
    subprocess.run(words, env=variables, stdout=nowhere, stderr=nowhere, check=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
