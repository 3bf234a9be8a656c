import re
import subprocess
from importlib import metadata

import pytest

# The terms of each were looked up. Do the same for a new one, and add its notice.
NOT_GPL_ONLY = re.compile(
    r"lib(python3|llvmlite|scipy_openblas|pyside6|shiboken6|icu(data|i18n|uc)\b"
    r"|Qt6(Core|DBus|Gui|OpenGL|OpenGLWidgets|Svg|Widgets|WaylandClient|WlShellIntegration|XcbQpa)\b"
    r"|(gfortran|gomp|quadmath)\b"  # with the GCC Runtime Library Exception, or LGPL
    r"|(bz2|expat|ffi|jpeg|lzma|openjp2|tiff|Xau|xcb|xkbcommon|zstd)\b"
    r"|(lcms2|sharpyuv|webp|webpdemux|webpmux)\b)"
)
# What any Linux desktop has. docs/installing.md lists them.
FROM_THE_SYSTEM = re.compile(
    r"ld-linux|lib(c|m|dl|rt|util|pthread|gcc_s|stdc\+\+|z|zstd|EGL|GL|X11|X11-xcb|Xau|dbus-1"
    r"|fontconfig|freetype|glib-2.0|gthread-2.0|wayland-(client|cursor)"
    r"|xcb(-(randr|render|shape|shm|sync|xfixes))?)\.so"
)
# Each library on Windows that is not one of Qt's plugins, and words from its notice.
NOTICED = {
    r"(msvcp|vcruntime|vcomp)140": "Visual C++ runtime",
    r"python3\d*\.": "PYTHON SOFTWARE FOUNDATION",
    r"(Qt6(Core|Gui|OpenGL|OpenGLWidgets|Svg|Widgets)|pyside6|shiboken6)\.": "The Qt Company",
    r"llvmlite": "LLVM",
    r"libscipy_openblas": "The OpenBLAS Project",
    r"(lib)?ffi-": "--- libffi ---",
    r"libbz2": "--- bzip2 ---",
    r"liblzma": "--- liblzma ---",
    r"libexpat": "--- Expat ---",
    r"zlib": "--- zlib ---",
}


@pytest.fixture(scope="module")
def libraries(lab):
    return [path for path in lab.app.rglob("*") if ".so" in path.suffixes]


def test_size(lab):
    mebibytes = subprocess.check_output(["du", "-sm", "--apparent-size", lab.app]).split()[0]
    assert int(mebibytes) < 550


def test_resources_and_manual(lab, resource_files):
    folder = lab.app / "_internal" / "clusterlab_resources"
    assert not [name for name in resource_files if not (folder / name).is_file()]


@pytest.mark.linux
def test_no_library_is_gpl_only(libraries):
    names = {path.name for path in libraries if "plugins" not in path.parts}
    assert "libQt6Core.so.6" in names
    assert not [name for name in names if name.startswith("lib") and not NOT_GPL_ONLY.match(name)]


@pytest.mark.linux
def test_each_library_finds_what_it_links_to(libraries):
    """So no Qt plugin stands on a module that was left out for its license."""
    headers = subprocess.check_output(["objdump", "-p", *libraries], text=True)
    outside = set(re.findall(r"NEEDED +(\S+)", headers)) - {path.name for path in libraries}
    assert "libc.so.6" in outside
    assert not [name for name in outside if not FROM_THE_SYSTEM.match(name)]


@pytest.mark.wine
def test_each_windows_library_has_a_notice(lab):
    inside = lab.app / "_internal"
    files = [*inside.glob("*/notices/*"), *inside.glob("*.dist-info/**/LICENSE*")]
    notices = "".join(file.read_text("utf-8", "replace") for file in files if file.is_file())
    assert not [words for words in NOTICED.values() if words not in notices]
    paths = [path for path in inside.rglob("*.[dD][lL][lL]") if "plugins" not in path.parts]
    assert "Qt6Core.dll" in {path.name for path in paths}
    assert not [path for path in paths if not re.match("|".join(NOTICED), path.name, re.IGNORECASE)]


def test_each_package_brings_its_license(lab):
    inside = lab.app / "_internal"
    packages = {package.name: package for package in metadata.distributions(path=[str(inside)])}
    bare = {
        name.lower().replace("-", "_")
        for name, package in packages.items()
        if not any(re.search("LICENSE|COPYING", file.name) for file in package.files)
    }
    assert {"numpy", "llvmlite", "polars-runtime-compat"} <= set(packages)
    assert "polars-runtime-32" not in packages
    assert bare - {"clusterlab"} == {"pyside6_essentials", "shiboken6"}
    notices = inside / "clusterlab_resources" / "notices"
    assert "LESSER GENERAL PUBLIC LICENSE" in (notices / "GNU_LGPL_3.txt").read_text("utf-8")
    assert "PYTHON SOFTWARE FOUNDATION" in (notices / "Python.txt").read_text("utf-8")
