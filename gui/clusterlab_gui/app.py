"""Start the application."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from clusterlab_gui.window.preflight import obstacle, tell


def main(words: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="clusterlab-gui", description="The ClusterLab window.")
    parser.add_argument("file", nargs="?", type=Path, help="a table, a project or a lesson")
    file = parser.parse_args(words).file
    if problem := obstacle():
        tell(problem)
        return 1

    from clusterlab_gui.window import precompiling

    precompiling.start()  # they work while Qt is imported
    from clusterlab_gui.window.startup import create_application, open_window

    application = create_application()
    window = open_window(file)
    status = application.exec()
    window.workspace.jobs.wait()
    return status
