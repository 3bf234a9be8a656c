"""Where the app keeps its own files, and which of the user's it used last."""

import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

_MOST_RECENT = 8


def state_folder() -> Path:
    """Holds the preferences, the log and the autosaves. It may not exist, or be read-only."""
    chosen = os.environ.get("CLUSTERLAB_HOME")
    return Path(chosen or platformdirs.user_state_dir("ClusterLab", False))


def preferences() -> QSettings:
    return QSettings(str(state_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    stored = preferences().value("recent", [])
    return [Path(path) for path in ([stored] if isinstance(stored, str) else stored or [])]  # type: ignore[attr-defined]


def remember(path: Path) -> None:
    preferences().setValue("folder", str(path.absolute().parent))  # where file dialogs open
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent", [str(path) for path in paths][:_MOST_RECENT])
