from pathlib import Path

import pytest

from clusterlab.base import network_paths
from clusterlab.base.network_paths import is_on_unknown_computer
from clusterlab.base.safe_writes import same_file

ON_THE_SERVER = [
    "//server/course/a.csv",
    r"\\SERVER\course\a.csv",
    r"\\?\UNC\server\course\a.csv",
    r"\\.\UNC\server\course\a.csv",
    r"\??\UNC\server\course\a.csv",
]


@pytest.fixture
def nothing_is_looked_at(monkeypatch):
    monkeypatch.setattr(network_paths, "ON_WINDOWS", True)
    monkeypatch.setattr(network_paths, "realpath", str)
    monkeypatch.setattr(Path, "samefile", lambda *_: pytest.fail("it looked"))


@pytest.mark.usefixtures("nothing_is_looked_at")
@pytest.mark.parametrize("stored", [*map(Path, ON_THE_SERVER)], ids=str)
def test_another_computer_is_known_only_if_the_user_has_chosen_a_file_there(stored, tmp_path):
    assert is_on_unknown_computer(stored, [])
    assert is_on_unknown_computer(stored, [tmp_path, Path("//other/course/b.csv")])
    assert not is_on_unknown_computer(stored, [tmp_path, Path("//server/home/b.csv")])
    assert not same_file(tmp_path / "out.csv", stored)


@pytest.mark.usefixtures("nothing_is_looked_at")
@pytest.mark.parametrize("stored", ["C:/data/a.csv", r"\\?\C:\data\a.csv", "/data/a.csv", "a.csv"])
def test_this_computer_is_known(stored):
    assert not is_on_unknown_computer(Path(stored), [])


def test_a_local_file_is_known_under_a_name_that_begins_with_two_slashes(tmp_path):
    (path := tmp_path / "source.csv").touch()
    assert same_file(path, Path(rf"\\?\{path}" if network_paths.ON_WINDOWS else f"/{path}"))
