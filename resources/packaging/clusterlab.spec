"""How PyInstaller puts the app together. build.py runs it, with the folder from prepare.py."""

import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
import contents
import kernel_cache
from clusterlab.document.project import SUFFIX
from clusterlab_gui.files.association import MIME_TYPE, TYPE_NAME

HERE, PREPARED = Path(SPECPATH), Path(sys.argv[1])
VERSION, ICON = metadata.version("clusterlab"), str(PREPARED / "icon.png")


def python_license():
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    (source,) = Path(folder).glob("LICENSE*.txt")  # conda-forge's is LICENSE_PYTHON.txt
    return "clusterlab_resources/notices/Python.txt", str(source), "DATA"


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")[:3]), 0)
    words = dict.fromkeys(["ProductName", "FileDescription"], "ClusterLab")
    words |= dict.fromkeys(["ProductVersion", "FileVersion"], VERSION)
    english = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in words.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x0409, 0x04B0])])
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([english]), language]
    )


def mac_project_type(identifier):
    """Finder then opens a project with the app, unless the user has chosen another."""
    declared = {
        "UTTypeIdentifier": identifier,
        "UTTypeDescription": TYPE_NAME,
        "UTTypeConformsTo": ["public.data", "public.content"],
        "UTTypeTagSpecification": {
            "public.filename-extension": [SUFFIX.removeprefix(".")],
            "public.mime-type": [MIME_TYPE],
        },
    }
    opened = {
        "CFBundleTypeName": TYPE_NAME,
        "CFBundleTypeRole": "Editor",
        "LSHandlerRank": "Owner",
        "LSItemContentTypes": [identifier],
    }
    return {"UTExportedTypeDeclarations": [declared], "CFBundleDocumentTypes": [opened]}


def executable(name):
    return EXE(
        modules,
        found.scripts,
        name=name,
        exclude_binaries=True,
        console=name == "clusterlab",
        icon=None if sys.platform == "linux" else ICON,
        version=windows_version() if sys.platform == "win32" else None,
    )


found = Analysis(
    [str(HERE / "launch.py")],
    hiddenimports=[
        *collect_submodules("clusterlab"),
        *collect_submodules("clusterlab_gui"),
        *collect_submodules("clusterlab_resources"),
        *contents.IMPORTED_BY_NAME,
    ],
    excludes=contents.LEFT_OUT,
    runtime_hooks=[str(HERE / "processor_hook.py")],
    datas=[
        *collect_data_files("clusterlab_resources"),
        *collect_data_files("qtawesome"),
        (str(PREPARED / kernel_cache.FOLDER_NAME), kernel_cache.FOLDER_NAME),
    ],
)
modules = PYZ(found.pure)
files = [*found.binaries, *found.datas, *contents.package_records(found.pure), python_license()]
folder = COLLECT(
    executable("clusterlab-gui"),
    executable("clusterlab"),
    [contents.stripped(file, Path(workpath, "stripped")) for file in contents.trimmed(files)],
    name="ClusterLab",
)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="ClusterLab.app",
        icon=ICON,
        version=VERSION,
        info_plist={
            "CFBundleExecutable": "clusterlab-gui",
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": "14.0",  # that of PySide6's wheel
            **mac_project_type("local.clusterlab.project"),
        },
    )
