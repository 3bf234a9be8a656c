"""What goes into the app, of all that PyInstaller finds."""

import re
import subprocess
import sys
from collections.abc import Iterable
from fnmatch import fnmatch
from importlib import metadata
from pathlib import Path, PurePath

from clusterlab_gui.help.licenses import required_packages

Entry = tuple[str, str, str]
"""PyInstaller's record of a file: its place in the app, its source, and its kind."""

IMPORTED_BY_NAME = [
    "PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets",  # pyqtgraph does not start without them
    "sklearn.datasets", "sklearn.datasets.data", "sklearn.datasets.descr", "sklearn.metrics",
    "sklearn.datasets.images",
]  # fmt: skip
LEFT_OUT = [
    "readline", "dbm", "_dbm", "_gdbm",  # they link to GPL libraries
    "ssl", "_ssl", "_hashlib", "PySide6.QtNetwork",  # the app makes no connection
    "curses", "_curses", "sqlite3", "_sqlite3", "tkinter", "_uuid", "pydoc_data",
    "setuptools", "pkg_resources", "_distutils_hack", "pip", "pyqtgraph.opengl",
    "PySide6.QtTest", "PySide6.QtUiTools", "PySide6.QtDBus", "PySide6.QtDataVisualization",
    "_polars_runtime_32",  # it needs AVX2, and polars prefers _polars_runtime_compat
    "PIL._avif", "PIL._imagingft", "PIL._imagingtk",
    "scipy.io._fast_matrix_market._fmm_core", "scipy.datasets", "scipy.cluster", "scipy.signal",
    # ClusterLab takes only scores and samples from scikit-learn.
    "sklearn._loss", "sklearn.cluster", "sklearn.decomposition", "sklearn.gaussian_process",
    "sklearn.linear_model", "sklearn.manifold", "sklearn.neighbors", "sklearn.svm", "sklearn.tree",
    "numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool",
]  # fmt: skip

# Qt's modules and plugins are named one by one, because some that are not here are GPL only.
_QT_MODULES = {
    "Core", "DBus", "Gui", "OpenGL", "OpenGLWidgets", "Svg", "Widgets",
    "WaylandClient", "WlShellIntegration", "XcbQpa",
}  # fmt: skip
_QT_PLUGINS = {
    "qcocoa", "qoffscreen", "qwayland", "qwindows", "qxcb", "qxdgdesktopportal",
    "qgif", "qico", "qjpeg", "qsvg", "qsvgicon", "adwaita", "bradient", "xdg-shell",
    "composeplatforminputcontextplugin", "ibusplatforminputcontextplugin",
}  # fmt: skip
# What a Linux desktop may lack. The rest must be its own, to match its drivers and settings.
_SYSTEM_LIBRARIES = re.compile(
    r"lib(python3.*|bz2|expat|ffi|lzma|xkbcommon(-x11)?"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|util|xkb))\.so"
)
# Windows 10 has its own C runtime. Mesa draws OpenGL without a driver, and the app uses no OpenGL.
_UNUSED_ON_WINDOWS = re.compile(r"(ucrtbase|api-ms-win-.*|opengl32sw)\.dll", re.IGNORECASE)
# For files under each pattern, the only ones to keep.
_ONLY = {
    "qtawesome/fonts/*": ["materialdesignicons6-*"],
    "sklearn/*": [
        "iris.*",
        "wine_data.*",
        "digits.*",
        "china.jpg",
        "*.css",
        "*.js",
        "*.so*",
        "*.dll",
    ],
    "clusterlab_resources/manual/*": ["*.md", "*.png", "*.gif", "*.jpg", "*.svg"],
    "PySide6/*translations/*": [],
    "*.dist-info/sboms/*": ["*.cyclonedx.json"],
    "*.dist-info/direct_url.json": [],  # names a folder of the machine that built the app
}
# `strip` damages OpenBLAS and libgfortran as their wheels have patched them. Qt stays unmodified.
_NOT_STRIPPED = "*.libs/*", "PySide6/*", "shiboken6/*"


def trimmed(entries: Iterable[Entry]) -> list[Entry]:
    """Without the files that are not needed, and the links to them."""
    entries = list(entries)
    kept = [entry for entry in entries if entry[2] != "SYMLINK" and _is_needed(entry)]
    gone = {PurePath(place).name for place, _, kind in entries if kind != "SYMLINK"}
    gone -= {PurePath(place).name for place, _, _ in kept}
    links = [entry for entry in entries if entry[2] == "SYMLINK" and _passes_qt_lists(entry[0])]
    return kept + [link for link in links if PurePath(link[1]).name not in gone]


def stripped(entry: Entry, scratch: Path) -> Entry:
    """On Linux, a library without its symbols."""
    place, source, kind = entry
    is_library = sys.platform == "linux" and kind in ("BINARY", "EXTENSION")
    if not is_library or any(fnmatch(place, pattern) for pattern in _NOT_STRIPPED):
        return entry
    (copy := scratch / place).parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return place, str(copy), kind


def package_records(modules: Iterable[Entry]) -> list[Entry]:
    """The metadata of each package in the app, from which About takes the licenses."""
    owners = metadata.packages_distributions()
    names = {owner for module, _, _ in modules for owner in owners.get(module.split(".")[0], ())}
    if unlisted := names - {"clusterlab", *(package.name for package in required_packages())}:
        sys.exit(f"About would not list {', '.join(unlisted)}. Require it, or leave it out.")
    return [
        (str(file), str(file.locate()), "DATA")
        for name in sorted(names)
        for file in metadata.files(name) or ()
        if file.parts[0].endswith(".dist-info")
    ]


def _is_needed(entry: Entry) -> bool:
    place, source, kind = entry
    path = PurePath(place)
    if _UNUSED_ON_WINDOWS.match(path.name):
        return False
    if kind == "DATA":
        for folder, names in _ONLY.items():
            if fnmatch(path.as_posix(), folder):
                return any(fnmatch(path.name, name) for name in names)
    elif sys.platform == "linux" and kind == "BINARY" and "site-packages" not in source:
        return bool(_SYSTEM_LIBRARIES.match(path.name))
    return _passes_qt_lists(place)


def _passes_qt_lists(place: str) -> bool:
    """Whether it is a listed module or plugin, or no part of Qt at all."""
    path = PurePath(place)
    if path.parts[0] == "PySide6" and "plugins" in path.parts:
        return path.stem.removeprefix("lib") in _QT_PLUGINS
    module = re.search(r"(?:^|/)(?:libQt6|Qt6?)(\w+)(?:\.|$)", path.as_posix())
    is_qt = path.parts[0] == "PySide6" or len(path.parts) == 1
    return not (is_qt and module) or module[1] in _QT_MODULES
