"""Runs first in the frozen app: PyInstaller's own hooks load Qt, which crashes an old processor."""

import sys

from clusterlab_gui.window import preflight

if problem := preflight.core_obstacle():
    preflight.tell(problem)
    sys.exit(1)
