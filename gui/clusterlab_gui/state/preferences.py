"""Where the app keeps its own files."""

import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings


def state_folder() -> Path:
    """Holds the preferences, the log and the autosaves. It may not exist, or be read-only."""
    return Path(
        os.environ.get("CLUSTERLAB_HOME") or platformdirs.user_state_dir("ClusterLab", False)
    )


def preferences() -> QSettings:
    return QSettings(str(state_folder() / "preferences.ini"), QSettings.Format.IniFormat)
