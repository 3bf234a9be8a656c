"""Random use of the real window, from each of many starts.

ROUGH_ACTIONS and ROUGH_SEED make a longer or another run. ROUGH_HASTE is the share of moves after
which the user does not wait. That finds more, but what is on screen then depends on the timing.
"""

import gc
import os
import shutil

import psutil
import pytest
from everyday_files import write_everyday_files
from PySide6.QtCore import QSettings
from PySide6.QtGui import QDesktopServices
from rough_use.user import RoughUser

ACTIONS, SEED = int(os.environ.get("ROUGH_ACTIONS", 500)), os.environ.get("ROUGH_SEED", "0")
HASTE = float(os.environ.get("ROUGH_HASTE", 0))
ACTIONS_A_VISIT = 60
"""Then the window is closed, and the next one begins at the start again."""
LEGEND_MENU = "Clusters: right_click"
STARTS = {
    "Welcome": ["brush"],
    "ExplainPage": ["moons", "hdbscan", "step", "explain"],
    "GuessBar": ["blobs", "step", "guess", "present"],
    "DataPage": ["members.csv", "data"],
    "FilterDialog": ["members.csv", "data", "Keep rows where…"],
    "FormulaDialog": ["members.csv", "data", "Compute a column…"],
    "GroupingDialog": ["purchases.csv", "data", "One row for each customer…"],
    "SeriesDialog": ["months.csv", "kmedoids", "run", "data", "Cluster by shape, not size…"],
    "ProfilePage": ["members.csv", "auto", "profiles"],
    "Legend": ["members.csv", "run", LEGEND_MENU, "Split in two", LEGEND_MENU, "Merge"],
    "ComparePage": ["members.clusterlab", "compare"],
    "LaterFileView": ["members.clusterlab", "predict", "members later.csv"],
    "RulesPage": ["baskets.txt", "rules"],
    "PicturePane": ["photo.clusterlab"],
    "LessonPanel": ["lesson.toml"],
    "EditorPanel": ["members.csv", "lesson_write"],
    "GradingWindow": ["lesson.toml", "grade_folder", "handed in"],
}
"""A widget's class -> the files, commands, samples and controls that bring it on screen."""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return write_everyday_files(tmp_path_factory.mktemp("everyday"))


@pytest.mark.qt_log_level_fail("WARNING")
@pytest.mark.qt_log_ignore(r"^(?!Q\w+::)")  # all but misuse, such as "QPainter::begin: ..."
@pytest.mark.parametrize("start", STARTS)
def test_rough_use(launch, files, tmp_path, monkeypatch, start):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    # Qt's file dialog keeps a history of its own.
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(files.parent))
    monkeypatch.chdir(folder := shutil.copytree(files, tmp_path / "files"))
    user = RoughUser(launch, folder, f"{start} {SEED}", HASTE, start)
    try:
        for done in range(ACTIONS // len(STARTS)):
            if done % ACTIONS_A_VISIT == 0:
                if done:
                    user.start_anew()
                    gc.collect()
                user.follow(STARTS[start])
                assert user.of_interest()
            user.act()
    finally:
        print("The moves:", *user.log, sep="\n  ")
        print("Resident megabytes:", psutil.Process().memory_info().rss // 2**20)
