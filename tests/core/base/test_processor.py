import ctypes
import os
import platform
import shutil
import subprocess
import sys
from unittest.mock import Mock

import pytest

from clusterlab import cli
from clusterlab.base import processor


def is_refused():
    try:
        processor.require_sse4_2()
    except ImportError as error:
        return "lacks SSE4.2" in str(error)
    return False


@pytest.mark.parametrize(
    ("lines", "refused"),
    [
        ("model name\t: Core 2\nflags\t\t: fpu sse2 ssse3 sse4_1\n", True),
        ("model name\t: Nehalem\nflags\t\t: fpu sse2 ssse3 sse4_1 sse4_2\n", False),
        ("Features\t: fp asimd\n", False),
        (None, False),
    ],
)
def test_linux_is_believed_only_when_it_lists_an_old_x86(monkeypatch, tmp_path, lines, refused):
    if lines:
        (tmp_path / "cpuinfo").write_text(lines)
    monkeypatch.setattr(processor, "_CPU_INFO", tmp_path / "cpuinfo")
    monkeypatch.setattr(processor, "sys", Mock(platform="linux"))
    assert is_refused() == refused


@pytest.mark.parametrize(
    ("python", "build", "answer", "refused"),
    [
        ("AMD64", 19045, 0, True),
        ("AMD64", 19045, 1, False),
        ("AMD64", 17763, 0, False),
        ("ARM64", 26100, 0, False),
    ],
)
def test_windows_is_believed_only_if_it_can_know(monkeypatch, python, build, answer, refused):
    system = Mock(platform="win32", version=python, getwindowsversion=lambda: Mock(build=build))
    monkeypatch.setattr(processor, "sys", system)
    libraries = Mock(**{"kernel32.IsProcessorFeaturePresent.return_value": answer})
    monkeypatch.setattr(ctypes, "windll", libraries, raising=False)
    assert is_refused() == refused


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-user"
)
def test_a_processor_without_avx2_reads_a_table_as_this_one_does(data, capsys):
    words = ["inspect", str(data / "retail.csv")]
    script = "import sys; from clusterlab import cli; cli.main(sys.argv[1:])"
    environment = {name: value for name, value in os.environ.items() if "OPENBLAS" not in name}
    emulated = ["qemu-x86_64", "-cpu", "Nehalem", sys.executable, "-c", script, *words]
    cli.main(words)
    assert subprocess.check_output(emulated, env=environment, text=True) == capsys.readouterr().out
