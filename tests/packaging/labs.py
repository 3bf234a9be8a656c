"""The unpacked app on a lab's machine: Linux, or Windows as Wine stands in for it."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import wine

PATIENCE_SECONDS = 600
# Root may write anywhere, so it would prove nothing about read-only folders.
AS_A_STUDENT = (
    {"user": 65534, "group": 65534, "extra_groups": []}
    if sys.platform != "win32" and os.getuid() == 0
    else {}
)
_PIPES = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | {"encoding": "utf-8"}


@contextmanager
def ended(process):
    with process:
        try:
            yield process
        finally:
            process.terminate()


class Lab:
    """No Python is on PATH, and files go on `desk`."""

    def __init__(self, scratch, display):
        self.scratch, self.display = scratch, display
        self.app = scratch / "Salle d’été 3" / "ClusterLab"
        self.home, self.desk = scratch / "home", scratch / "desk"
        self.home.mkdir()
        self.desk.mkdir()
        archives = sorted(self.archives(), key=os.path.getmtime)
        assert archives, "Build the app first."
        shutil.unpack_archive(archives[-1], self.app.parent)

    def command(self, *words, **variables):
        with self.start("clusterlab", *words, **variables) as process:
            output, errors = process.communicate(timeout=PATIENCE_SECONDS)
        assert (process.returncode, errors) == (0, "")
        return output

    def processes(self, word=""):
        """This copy's, with `word` on their command line. Wine's are no children of ours."""
        found = set()
        for process in psutil.process_iter(["cmdline"]):
            program, *words = process.info["cmdline"] or [""]
            if program.startswith(self.path(self.app)) and word in " ".join(words):
                found.add(process)
        return found

    def end_processes(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()


class LinuxLab(Lab):
    """Locked down: the app and the home are read-only."""

    path = str

    def archives(self):
        return wine.ROOT.glob("dist/ClusterLab-*.tar.gz")

    def __enter__(self):
        self.scratch.chmod(0o755)
        self.desk.chmod(0o777)
        subprocess.run(["chmod", "-R", "a-w", self.app.parent, self.home], check=True)
        return self

    def __exit__(self, *_):
        self.end_processes()

    def start(self, program, *words, **variables):
        environment = {"HOME": self.home, "PATH": self.home, "LANG": "C.UTF-8"} | variables
        return subprocess.Popen(
            [self.app / program, *map(str, words)],
            cwd=self.home,
            env={name: str(value) for name, value in environment.items()},
            **_PIPES,
            **AS_A_STUDENT,
        )

    def double_click(self, file, **variables):
        return self.start(shutil.which("gio"), "open", file, **variables)

    def new_home(self):
        """One that the user owns, and can write to."""
        home = Path(tempfile.mkdtemp(dir=self.scratch))
        os.chown(home, AS_A_STUDENT.get("user", -1), AS_A_STUDENT.get("group", -1))
        return home

    def own_user(self):
        """The variables of one who can keep settings."""
        return {"HOME": self.new_home(), "PATH": os.defpath}


class WineLab(Lab):
    """With a copy of the registry and the user's folders."""

    path = staticmethod(wine.windows_path)

    def archives(self):
        return wine.HOME.glob("dist/ClusterLab-*.zip")

    def __enter__(self):
        prefix = self.scratch / "prefix"
        left_out = shutil.ignore_patterns("windows", "pip", "ClusterLab")
        shutil.copytree(wine.PREFIX, prefix, symlinks=True, ignore=left_out)
        (prefix / "drive_c" / "windows").symlink_to(wine.SYSTEM32.parent)
        own = {"WINEPREFIX": str(prefix), "HOME": str(self.home), "DISPLAY": self.display}
        self._environment = wine.SETTINGS | own | {"PATH": os.environ["PATH"]}
        wine.quietly("wineserver", "--persistent", environment=self._environment)
        wine.boot(self._environment)
        return self

    def __exit__(self, *_):
        wine.quietly("wineserver", "--kill", environment=self._environment)

    def start(self, program, *words, **variables):
        return self._wine(self.app / f"{program}.exe", *words, **variables)

    def double_click(self, file, **variables):
        """Windows lays the user's file types over the machine's. Wine reads only the machine's."""
        own, shared = (rf"{root}\Software\Classes" for root in ("HKCU", "HKLM"))
        wine.quietly("wine", "reg", "copy", own, shared, "/s", "/f", environment=self._environment)
        return self._wine("start", file, **variables)

    def own_user(self):
        return {}

    def _wine(self, *words, **variables):
        def text(word):
            return self.path(word) if isinstance(word, Path) else str(word)

        environment = self._environment | {name: text(value) for name, value in variables.items()}
        return subprocess.Popen(
            ["wine", *map(text, words)], cwd=self.home, env=environment, **_PIPES
        )
