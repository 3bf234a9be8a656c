"""dev.py's own install, on a project with our pyproject.toml but no dependencies and no window."""

import os
import re
import shutil
import subprocess
import sys

import pytest
import wine

FILES = {
    "README.md": "",
    "docs/page.md": "",
    "core/clusterlab/__init__.py": "",
    "resources/clusterlab_resources/__init__.py": "",
    "gui/clusterlab_gui/window/precompiling.py": "start = finish = lambda *_, **__: None",
    "main.py": "import clusterlab, clusterlab_resources; print('It started.')",
}


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "Ángel’s 実験"  # the UTF-8 of Á has a byte that Windows-1252 lacks
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    settings = (wine.ROOT / "pyproject.toml").read_text("utf-8")
    settings = re.sub(r"^dependencies = \[.*?^\]", "", settings, flags=re.MULTILINE | re.DOTALL)
    (folder / "pyproject.toml").write_text(settings, "utf-8")
    shutil.copy(wine.ROOT / "dev.py", folder)
    return folder


def test_run_in_a_folder_that_is_not_ascii(pytestconfig, project):
    python = [sys.executable]
    if pytestconfig.getoption("--wine", False):
        python += [wine.__file__, "python"]
    ours = "PYTHONPATH", "CLUSTERLAB_WORK"
    variables = {name: value for name, value in os.environ.items() if name not in ours}

    def run():
        words = [*python, "dev.py", "run"]
        output = subprocess.check_output(words, cwd=project, env=variables | {"LC_ALL": "C"})
        assert b"It started." in output
        return output

    assert b"Installing" in run()
    assert b"Installing" not in run()

    (paths,) = project.glob(".venv/[Ll]ib/**/*clusterlab.pth")
    paths.write_text(str(project), "utf-8")  # as pip leaves it, and Python then does not start
    assert b"Installing" in run()
