"""The ClusterLab window."""

import os

# pyqtgraph and the icons would otherwise take whichever Qt binding they find first.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
os.environ["QT_API"] = "pyside6"
