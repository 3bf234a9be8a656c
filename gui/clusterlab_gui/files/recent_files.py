"""The files that were opened or saved last."""

from pathlib import Path

from clusterlab_gui.state.preferences import preferences

_MOST_RECENT = 8


def recent_files() -> list[Path]:
    stored = preferences().value("recent", [])
    return [Path(path) for path in ([stored] if isinstance(stored, str) else stored or [])]  # type: ignore[attr-defined]


def remember(path: Path) -> None:
    preferences().setValue("folder", str(path.absolute().parent))  # where file dialogs open
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent", [str(path) for path in paths][:_MOST_RECENT])
