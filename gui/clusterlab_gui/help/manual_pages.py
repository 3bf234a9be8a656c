"""The manual's Markdown files: where they are, and in which order to read them."""

import re
from importlib import resources
from pathlib import Path

_ORDER = (
    "README", "getting-started", "data", "algorithms", "more-methods", "distances", "auto",
    "choosing", "understanding", "teaching", "classroom", "scripting", "parameters",
    "project-format", "performance", "architecture", "building",
)  # fmt: skip


def manual_folder() -> Path:
    """Holds README.md and docs/: a copy inside an installed package, or else the checkout."""
    package = Path(str(resources.files("clusterlab_resources"))).resolve()
    return package / "manual" if (package / "manual").is_dir() else package.parents[1]


def page_titles(folder: Path) -> dict[Path, str]:
    """Each page with its first heading. Pages that have no place in the order come last."""
    paths = [*folder.glob("README.md"), *sorted(folder.glob("docs/*.md"))]
    paths.sort(key=lambda path: _ORDER.index(path.stem) if path.stem in _ORDER else len(_ORDER))
    return {path: _title(path) for path in paths}


def anchor(heading: str) -> str:
    """What follows # in a link to a heading, as GitHub spells it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _title(path: Path) -> str:
    heading = re.search(r"^# (.+)", path.read_text("utf-8"), re.MULTILINE)
    return heading[1].replace("`", "") if heading else path.stem
