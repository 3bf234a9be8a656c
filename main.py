"""Start the ClusterLab window."""

import sys

from clusterlab_gui.app import main

if __name__ == "__main__":
    sys.exit(main())
