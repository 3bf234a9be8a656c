"""These tests take minutes, so they run only when they are named.

python dev.py build
python dev.py test tests/packaging
"""

import os
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PATIENCE_SECONDS = 600
# Root may write anywhere, so it would prove nothing about read-only folders.
AS_A_STUDENT = (
    {"user": 65534, "group": 65534, "extra_groups": []}
    if sys.platform != "win32" and os.getuid() == 0
    else {}
)


def pytest_ignore_collect(config):
    named = (config.invocation_params.dir / word.split("::")[0] for word in config.args)
    return None if any(path.resolve().is_relative_to(HERE) for path in named) else True


@dataclass
class Lab:
    """The unpacked app on a locked-down machine: no Python on PATH, and only `desk` to write to."""

    app: Path
    home: Path
    desk: Path

    def start(self, program, *words, **variables):
        environment = {"HOME": self.home, "PATH": self.home, "LANG": "C.UTF-8"} | variables
        return subprocess.Popen(
            [self.app / program, *map(str, words)],
            cwd=self.home,
            env={name: str(value) for name, value in environment.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            **AS_A_STUDENT,
        )

    def command(self, *words, **variables):
        with self.start("clusterlab", *words, **variables) as process:
            output, errors = process.communicate(timeout=PATIENCE_SECONDS)
        assert (process.returncode, errors) == (0, "")
        return output

    def new_home(self):
        """One that the user owns, and can write to."""
        home = Path(tempfile.mkdtemp(dir=self.desk.parent))
        os.chown(home, AS_A_STUDENT.get("user", -1), AS_A_STUDENT.get("group", -1))
        return home


@pytest.fixture(scope="session")
def lab():
    if sys.platform != "linux":
        pytest.skip("The locked-down machine is staged with Linux's tools.")
    archives = sorted(ROOT.glob("dist/ClusterLab-*.tar.gz"), key=os.path.getmtime)
    assert archives, "Run `python dev.py build` first."
    with tempfile.TemporaryDirectory() as scratch:  # pytest's own folders are closed to other users
        Path(scratch).chmod(0o755)
        programs, home, desk = (Path(scratch, name) for name in ("Salle d’été 3", "home", "desk"))
        with tarfile.open(archives[-1]) as archive:
            archive.extractall(programs, filter="tar")
        home.mkdir()
        desk.mkdir()
        desk.chmod(0o777)
        subprocess.run(["chmod", "-R", "a-w", programs, home], check=True)
        yield Lab(programs / "ClusterLab", home, desk)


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
