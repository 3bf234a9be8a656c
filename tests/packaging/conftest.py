"""These tests take minutes, so they run only when they are named. See docs/building.md."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from labs import LinuxLab, WineLab, ended

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def pytest_addoption(parser):
    parser.addoption("--wine", action="store_true", help="test the Windows app under Wine")


def pytest_configure(config):
    config.addinivalue_line("markers", "linux: left out with --wine")
    config.addinivalue_line("markers", "wine: only with --wine")


def pytest_ignore_collect(config):
    named = (config.invocation_params.dir / word.split("::")[0] for word in config.args)
    return None if any(path.resolve().is_relative_to(HERE) for path in named) else True


def pytest_collection_modifyitems(config, items):
    other = "linux" if config.getoption("--wine", False) else "wine"
    items[:] = [item for item in items if not item.get_closest_marker(other)]


@pytest.fixture(scope="session")
def display():
    if sys.platform != "linux":
        pytest.skip("The lab's machine is staged with Linux's tools.")
    words = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"]
    with ended(subprocess.Popen(words, stdout=subprocess.PIPE, text=True)) as server:
        name = f":{server.stdout.readline().strip()}"
        with ended(subprocess.Popen(["openbox"], env=os.environ | {"DISPLAY": name})):
            yield name


@pytest.fixture(scope="session")
def lab(pytestconfig, display):
    kind = WineLab if pytestconfig.getoption("--wine", False) else LinuxLab
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory() as scratch, kind(Path(scratch), display) as lab:
        yield lab


@pytest.fixture(scope="session")
def table(lab):
    """Groups that overlap, so that no two methods agree, in enough rows to spawn a process."""
    random = np.random.default_rng(0)
    centers = np.array([[0.0, 0.0], [5.0, 0.0], [2.0, 5.0]]).repeat(3500, axis=0)
    points = centers + random.normal(size=centers.shape) * [1.0, 0.8]
    np.savetxt(path := lab.desk / "spots.csv", points, "%.4f", ",", header="a,b", comments="")
    return path


@pytest.fixture(scope="session")
def resource_files():
    """What each kind of package must hold, by its path under clusterlab_resources."""

    def tracked(folder, *patterns):
        words = ["git", "ls-files", "-z", *patterns]
        return subprocess.check_output(words, cwd=folder, encoding="utf-8").split("\0")[:-1]

    own = [name for name in tracked(ROOT / "resources/clusterlab_resources") if name[-3:] != ".py"]
    manual = tracked(ROOT, "README.md", "docs/*.md", "docs/images")
    assert {"samples", "lessons", "report", "notices"} <= {Path(name).parts[0] for name in own}
    return [*own, *(f"manual/{name}" for name in manual)]
