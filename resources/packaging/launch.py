"""The frozen app's start. Both programs are this script, so that they can be one file on disk."""

import multiprocessing
import sys
from pathlib import Path

import kernel_cache


def command() -> int:
    from clusterlab.cli import main

    return main()


def window() -> int:
    from clusterlab_gui.app import main

    return main()


if __name__ == "__main__":
    kernel_cache.use()
    multiprocessing.freeze_support()  # a process spawned by clusterlab.isolated goes no further
    sys.exit(command() if Path(sys.executable).stem == "clusterlab" else window())
