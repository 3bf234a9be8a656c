"""Say what the machine lacks, before Qt aborts with a message that helps nobody."""

import ctypes
import os
import sys
from importlib import import_module

_ERROR_ICON = 0x10
# Library -> its package on Debian and Ubuntu, and on Fedora.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_FOR_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def obstacle() -> str:
    """Why the window cannot open, and what to do; empty if it can."""
    return core_obstacle() or (_desktop_obstacle() if sys.platform == "linux" else "")


def core_obstacle() -> str:
    """The package refuses a processor that is too old."""
    try:
        import_module("clusterlab")
    except ImportError as error:
        return str(error)
    return ""


def tell(problem: str) -> None:
    """Without Qt. On Windows, a program that is started by a double click has no console."""
    if sys.platform == "win32" and sys.stderr is None:
        ctypes.windll.user32.MessageBoxW(None, problem, "ClusterLab", _ERROR_ICON)
    else:
        print(problem, file=sys.stderr)


def _desktop_obstacle() -> str:
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    on_x11 = (os.environ.get("QT_QPA_PLATFORM") or usual) == "xcb"
    needed = _ALWAYS | (_FOR_X11 if on_x11 else {})
    if missing := [packages for library, packages in needed.items() if not _loads(library)]:
        debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*missing, strict=True))
        return (
            "ClusterLab needs system libraries that are not installed.\n"
            f"  Debian, Ubuntu: sudo apt install {debian}\n"
            f"  Fedora:         sudo dnf install {fedora}"
        )
    if on_x11 and not _display_answers():
        return (
            "ClusterLab's window needs a display, and there is none "
            f"(DISPLAY is {os.environ.get('DISPLAY') or 'not set'}).\n"
            "Start it from a desktop, over `ssh -X`, or under `xvfb-run` (package xvfb).\n"
            "The `clusterlab` command works without a display."
        )
    return ""


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _display_answers() -> bool:
    """The connection stays open: a server that loses its last client resets, and refuses Qt."""
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
