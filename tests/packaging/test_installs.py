"""Each way to install with pip, into a new environment and used from outside the checkout."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import pytest

from clusterlab.samples import SAMPLES

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

pytestmark = pytest.mark.linux


def wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT],
        check=True,
    )
    return next(folder.glob("clusterlab-*.whl"))


def repository(_):
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(params=[wheel, repository])
def environment(request):
    with tempfile.TemporaryDirectory() as scratch:  # not tmp_path: pytest would keep a gigabyte
        venv.create(folder := Path(scratch).resolve(), with_pip=True)
        run(folder, "pip", "install", "--quiet", "--no-compile", request.param(folder))
        yield folder


def run(environment, program, *words):
    variables = os.environ | {
        "CLUSTERLAB_HOME": str(environment / "home"),
        "PYTHONPATH": str(ROOT / "tests" / "gui"),  # for the driver
        "QT_QPA_PLATFORM": "offscreen",
    }
    path = environment / ("Scripts" if os.name == "nt" else "bin") / program
    return subprocess.check_output([path, *words], cwd=environment, env=variables, text=True)


def test_the_window_and_the_command_do_the_main_job(environment, resource_files):
    assert "ClusterLab window" in run(environment, "clusterlab-gui", "--help")
    labels = environment / "iris.csv"
    found = json.loads(run(environment, "python", HERE / "use_the_window.py", labels))
    resources = Path(found["resources"])
    assert resources.is_relative_to(environment)
    assert not [name for name in resource_files if not (resources / name).is_file()]
    assert found["pages"] == len(list(resources.glob("manual/**/*.md")))
    assert list(found["rows"]) == list(SAMPLES)
    assert found["rows"]["digits"] == 1797

    header, *rows = (line.split(",") for line in labels.read_text("utf-8").splitlines())
    words = "run", labels, "--columns", *header[:4], "-k", "3", "--json"
    sizes = json.loads(run(environment, "clusterlab", *words))["sizes"]
    assert sizes == [sum(row[-1] == str(label) for row in rows) for label in range(3)]
    assert sorted(sizes) == [47, 50, 53]

    assert "answer" in run(environment, "clusterlab", "lesson", "check", "1")
