import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from clusterlab.base import safe_writes
from clusterlab.base.file_names import portable_name
from clusterlab.base.safe_writes import CannotWrite, atomic_write, same_file
from clusterlab.cli import main

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="a rule of Windows")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.csv").write_text("earlier")
    return tmp_path / "a.csv"


def test_a_file_that_is_opened_during_the_write_stays_whole(path, held_open):
    def write():
        with atomic_write(path) as file:
            file.write(b"later")
            excel.enter_context(held_open(path))

    with ExitStack() as excel, pytest.raises(CannotWrite, match="open in another program"):
        write()
    assert [own.read_text() for own in path.parent.iterdir()] == ["earlier"]


def test_the_command_says_so_before_it_writes_anything(path, held_open, data, capsys):
    words = ["--out", str(path.with_stem("labels")), "--centers", str(path)]
    with held_open(path):
        assert main(["run", str(data / "retail.csv"), *words]) == 1
    assert "a.csv: it is open in another program" in capsys.readouterr().err
    assert list(path.parent.iterdir()) == [path]


@windows_only
def test_a_file_that_another_process_holds_is_in_use(path):
    program = "import sys; file = open(sys.argv[1], 'r+b'); print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program, path], **pipes) as other:
        other.stdout.readline()
        with pytest.raises(CannotWrite, match="open in another program"):
            safe_writes.require_writable(path)
    safe_writes.require_writable(path)


def test_a_file_that_is_held_for_a_moment_is_waited_for(path, monkeypatch):
    replace, refusals = os.replace, [PermissionError()] * 2

    def scanned(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(os, "replace", scanned)
    with atomic_write(path) as file:
        file.write(b"later")
    assert path.read_text() == "later"


@windows_only
def test_a_name_in_other_case_is_the_same_file(path):
    assert same_file(path, path.with_name("A.CSV"))


@windows_only
@pytest.mark.parametrize("name", ["a?.csv", "nul"])
def test_a_name_that_windows_forbids_is_a_refusal(path, name):
    with pytest.raises(CannotWrite), atomic_write(path.with_name(name)) as file:
        file.write(b"later")
    assert [own.read_text() for own in path.parent.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    ("name", "portable"),
    [
        ('Why: "k"?\n.toml', "Why- -k--.toml"),
        ("Con.clusterlab", "Con-.clusterlab"),
        ("aux.csv.gz", "aux-.csv.gz"),
        ("Conor Ó.clusterlab", "Conor Ó.clusterlab"),
    ],
)
def test_proposed_names_are_allowed_on_every_system(name, portable):
    assert portable_name(name) == portable
