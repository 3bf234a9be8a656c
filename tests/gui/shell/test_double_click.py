"""On keys and folders of the tests' own. tests/packaging double-clicks for real."""

import os
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from driver import wait_until
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest

from clusterlab_gui.files.association.linux_desktop import LinuxDesktop
from clusterlab_gui.files.association.windows_registry import WindowsRegistry
from clusterlab_gui.shell.double_click import add_switch

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Desktop entries are Linux's.")
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="The registry is Windows'.")
PROGRAM = Path("C:/Salle d’été/clusterlab-gui.exe")


class Recorder:
    program = None

    def add(self, program):
        self.program = program

    def remove(self):
        self.program = None


def start(app, association, program=PROGRAM):
    add_switch(app.window, association, program)
    wait_until(lambda: not app.window.workspace.jobs.running)
    return app


def click_the_switch(app):
    bar, file = app.window.menuBar(), app.window.menus.file
    place = bar.actionGeometry(file.menuAction()).center()
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=place)
    app.menu_entry("Open projects by")
    wait_until(lambda: not app.window.workspace.jobs.running)


@pytest.fixture
def usual_home(monkeypatch, home):
    monkeypatch.delenv("CLUSTERLAB_HOME")
    monkeypatch.setattr("platformdirs.user_state_dir", lambda *_: str(home))


@pytest.fixture
def data_home(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    return tmp_path / "share"


def test_a_checkout_offers_nothing(usual_home, app):
    assert "double_click" not in app.window.commands.commands


def test_it_follows_the_app_until_it_is_turned_off(usual_home, launch):
    start(launch(), system := Recorder())
    assert system.program == PROGRAM
    app = start(launch(), system, moved := Path("D:/clusterlab-gui.exe"))
    assert system.program == moved
    click_the_switch(app)
    assert system.program is None
    app = start(launch(), system)
    assert system.program is None
    assert not app.window.commands["double_click"].isChecked()


def test_a_later_change_by_the_user_stands(usual_home, launch):
    start(launch(), system := Recorder())
    system.program = edited = Path("another")
    start(launch(), system)
    assert system.program == edited


def test_with_a_folder_of_its_own_it_waits_to_be_asked(app):
    start(app, system := Recorder())
    assert system.program is None
    click_the_switch(app)
    assert system.program == PROGRAM


@on_linux
def test_a_locked_machine_is_mentioned_only_when_asked(usual_home, app, data_home):
    data_home.write_text("not a folder")
    start(app, LinuxDesktop())
    assert not app.notice
    click_the_switch(app)
    assert "Cannot write in" in app.notice
    assert not app.window.commands["double_click"].isChecked()


@on_linux
@pytest.mark.parametrize("folder", ["Salle d’été 3", "a \"b\" 'c' $HOME `d` \\e"])
def test_a_desktop_starts_the_program_with_the_project(tmp_path, data_home, folder):
    if not all(map(shutil.which, ("gio", "update-mime-database", "update-desktop-database"))):
        pytest.skip("This needs libglib2.0-bin, shared-mime-info and desktop-file-utils.")
    (program := tmp_path / folder / "clusterlab-gui").parent.mkdir()
    program.write_text('#!/bin/sh\nprintf %s "$1"')
    program.chmod(0o755)
    (project := tmp_path / "mon été.clusterlab").write_bytes(b"PK\3\4")
    alone = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    LinuxDesktop().add(program)
    assert subprocess.check_output(["gio", "open", project], env=alone) == bytes(project)
    LinuxDesktop().remove()
    assert not [file for file in data_home.rglob("*") if "clusterlab" in file.name]


@pytest.fixture
def keys():
    """Stand for the user's classes and the machine's."""
    root = rf"HKEY_CURRENT_USER\Software\ClusterLab test {uuid.uuid4()}"
    yield rf"{root}\own", rf"{root}\shared"
    parent, name = root.rsplit("\\", 1)
    registry(parent).remove(name)


def registry(key):
    return QSettings(key, QSettings.Format.NativeFormat)


def unnamed_value(key, path):
    import winreg

    return winreg.QueryValue(winreg.HKEY_CURRENT_USER, key.split("\\", 1)[1] + "\\" + path)


@on_windows
def test_the_keys_are_written_moved_and_taken_back(keys):
    WindowsRegistry(*keys).add(Path("C:/old/clusterlab-gui.exe"))
    WindowsRegistry(*keys).add(Path("C:/mon été/a%20b/clusterlab-gui.exe"))
    kind = unnamed_value(keys[0], ".clusterlab")
    command = unnamed_value(keys[0], rf"{kind}\shell\open\command")
    assert command == r'"C:\mon été\a%%20b\clusterlab-gui.exe" "%1"'
    WindowsRegistry(*keys).remove()
    assert not registry(keys[0]).childGroups()


@on_windows
@pytest.mark.parametrize("where", [0, 1], ids=["user", "machine"])
def test_another_program_keeps_the_type(keys, where):
    registry(keys[where]).setValue(".clusterlab/Default", "Other.File")
    WindowsRegistry(*keys).add(PROGRAM)
    assert unnamed_value(keys[0], ".clusterlab") != "ClusterLab.Project"
    assert registry(keys[0]).contains(".clusterlab/OpenWithProgids/ClusterLab.Project")
    WindowsRegistry(*keys).remove()
    assert unnamed_value(keys[where], ".clusterlab") == "Other.File"
    assert not [key for key in registry(keys[0]).allKeys() if "ClusterLab.Project" in key]
