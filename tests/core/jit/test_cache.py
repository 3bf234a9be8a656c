"""Each launch is a process of its own, on a copy of the compiler and a package of toy kernels."""

import compileall
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import clusterlab
from clusterlab.jit.compiler import kernel
from clusterlab.jit.file_lock import locked

PACKAGING = Path(__file__).parents[3] / "resources" / "packaging"
SOURCES = {
    "clusterlab/__init__.py": "",
    "toy/numbers.py": "OFFSET = 0\n",
    "toy/parts.py": """
from clusterlab.jit.compiler import kernel
from clusterlab.jit.lanes import count_bits

@kernel
def double(x):
    return x * count_bits(3)
""",
    "toy/whole.py": """
from clusterlab.jit.compiler import kernel
from toy.numbers import OFFSET
from toy.parts import double

@kernel
def answer(x):
    return double(x) + OFFSET
""",
    "host.py": "import numba\n\n@numba.njit(cache=True)\ndef own():\n    return 1\n",
}
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")


class Launch(NamedTuple):
    answer: int
    loaded: list[Path]
    saved: list[Path]
    """The folder of each file."""


@pytest.fixture
def code(tmp_path):
    folder, ignored = tmp_path / "code", shutil.ignore_patterns("__pycache__")
    for room in "base", "jit":
        source = Path(clusterlab.__file__).parent / room
        shutil.copytree(source, folder / "clusterlab" / room, ignore=ignored)
    shutil.copy(PACKAGING / "kernel_cache.py", folder)
    (folder / "toy").mkdir()
    for name, text in SOURCES.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def launch(code, tmp_path):
    def launch(before="", after="", **variables):
        home = f"import platformdirs; platformdirs.user_cache_dir = lambda *_: {str(tmp_path)!r}"
        script = f"{home}\n{before}\nfrom toy.whole import answer\nx = answer(2)\n{after}\nprint(x)"
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("NUMBA", "CLUSTERLAB"))}
        variables |= {"PYTHONPATH": code, "NUMBA_DEBUG_CACHE": 1, "PYTHONUTF8": 1}
        environment = kept | {name: str(value) for name, value in variables.items()}
        words = [sys.executable, "-B", "-c", script]
        log = subprocess.check_output(words, env=environment, cwd=code, encoding="utf-8")
        files = (re.findall(f"data {verb} '(.*)'", log) for verb in ("loaded from", "saved to"))
        return Launch(int(log.split()[-1]), *([Path(f).parent for f in each] for each in files))

    return launch


@pytest.mark.parametrize(
    ("file", "old", "new", "answer"),
    [
        ("toy/parts.py", "(3)", "(7)", 6),
        ("toy/numbers.py", "0", "1", 5),
        ("clusterlab/jit/lowering.py", '_instruction("ctpop")', "_lowest_bit", 0),
    ],
)
def test_an_edit_to_what_a_kernel_draws_on_is_noticed(launch, code, file, old, new, answer):
    folders = launch().saved
    assert launch() == (4, folders, [])
    (code / file).write_text((code / file).read_text().replace(old, new))
    assert launch() == (answer, [], folders)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_file_is_replaced(launch, suffix):
    [folder] = launch().saved
    [file] = folder.glob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[:40])
    assert launch() == (4, [], [folder])
    assert launch() == (4, [folder], [])


def test_a_file_that_cannot_be_read_or_deleted_is_done_without(launch):
    [index] = launch().saved[0].glob("*.nbi")
    index.unlink()
    index.mkdir()
    assert launch() == (4, [], [])


@posix
def test_kernels_run_on_a_full_disk(launch):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    assert launch(full) == (4, [], [])


def test_the_next_folder_is_tried_and_then_none(launch, code, tmp_path):
    (blocked := code / "clusterlab" / "jit" / "__pycache__").touch()
    assert launch(NUMBA_CACHE_DIR=tmp_path / "asked").saved[0].parent == tmp_path / "asked"
    [folder] = launch(NUMBA_CACHE_DIR=blocked).saved
    assert folder.parent == tmp_path
    shutil.rmtree(folder)
    folder.touch()
    assert launch() == (4, [], [])


@posix
@pytest.mark.parametrize("levels_up", [0, 2])
def test_kernels_that_others_could_replace_are_not_loaded(launch, levels_up):
    [folder] = launch().saved
    [folder, *folder.parents][levels_up].chmod(0o777)
    later = launch()
    assert not later.loaded
    assert folder not in later.saved


@pytest.mark.parametrize("locators", ["", "InTreeCacheLocator"])
def test_the_host_keeps_its_settings_and_its_cache(launch, code, locators):
    settings = "repr((os.environ, vars(numba.config)))"
    before = f"import os, numba; settings = {settings}"
    after = f"assert settings == {settings}; import host; host.own()"
    ours, theirs = launch(before, after, NUMBA_CACHE_LOCATOR_CLASSES=locators).saved
    assert ours.name.startswith("clusterlab-kernels")
    assert theirs == code / "__pycache__"


@kernel
def count_and_fail(calls):
    calls[0] += 1
    raise OSError


def test_a_kernel_that_fails_is_not_run_again():
    calls = np.zeros(1)
    with pytest.raises(OSError):  # noqa: PT011
        count_and_fail(calls)
    assert calls[0] == 1


def test_a_frozen_app_needs_no_sources_to_use_its_shipped_kernels(launch, code, tmp_path):
    shipped, home = code / "compiled_kernels", tmp_path / "home"
    build = f"import kernel_cache as k; k.collect_in(k.Path({str(shipped)!r}))"
    assert launch(build) == (4, [], [shipped])
    compileall.compile_dir(code, quiet=1, legacy=True, ddir="elsewhere")
    for source in code.rglob("*.py"):
        source.unlink()
    start = "import sys, kernel_cache; sys.frozen = True; kernel_cache.use()"

    answer, [own], saved = launch(start, CLUSTERLAB_HOME=home)
    assert (answer, own.parent, saved) == (4, home, [])
    assert launch(start, "answer(0.5)", CLUSTERLAB_HOME=home) == (4, [own], [own])

    files, no_home = sorted(shipped.iterdir()), shipped / "build.txt"
    assert launch(start, "answer(0.5)", CLUSTERLAB_HOME=no_home) == (4, [shipped], [])
    next(shipped.glob("*.nbi")).write_bytes(b"damaged")
    assert launch(start, CLUSTERLAB_HOME=no_home) == (4, [], [])
    assert sorted(shipped.iterdir()) == files


def test_kernels_are_loaded_on_another_version_of_the_system_but_not_on_another_system(launch):
    def on(target):
        return launch(f"""
from numba.core.codegen import CPUCodegen
usual = CPUCodegen.magic_tuple
CPUCodegen.magic_tuple = lambda codegen: ({target!r}, *usual(codegen)[1:])
""")

    folders = on("arm64-apple-darwin23.4.0").saved
    assert on("arm64-apple-darwin25.1.0") == (4, folders, [])
    assert on("x86_64-apple-darwin23.4.0") == (4, [], folders)


def test_a_kernel_that_another_process_is_compiling_is_waited_for_until_stop(launch):
    [lock_file] = launch().saved[0].glob("*.lock")
    stop_while_waiting = """
from clusterlab.base import work
from clusterlab.jit import file_lock
from toy.whole import answer

file_lock.sleep = lambda _: control.stop.set()
with work.controlled_by(control := work.Control()):
    try:
        answer(2)
    except work.Stopped:
        print(-1)
        raise SystemExit from None
"""
    with locked(lock_file):
        assert launch(stop_while_waiting) == (-1, [], [])
    assert launch(stop_while_waiting) == (4, [lock_file.parent], [])
