"""The frozen app's start. Both programs are this script, so that they can be one file on disk."""

import multiprocessing
import sys
from pathlib import Path

import kernel_cache

if __name__ == "__main__":
    kernel_cache.use()
    multiprocessing.freeze_support()  # a process spawned by base/isolated.py goes no further
    if Path(sys.executable).stem == "clusterlab":
        from clusterlab import cli

        sys.exit(cli.main())
    from clusterlab_gui import app

    sys.exit(app.main())
