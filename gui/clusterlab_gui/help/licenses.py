"""The licenses of what ClusterLab is made of: each package's own, and those that none carries."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import metadata, resources

_LICENSE_FILE = re.compile(r"\.dist-info/(licenses/|licen[cs]e|copying|notice)", re.IGNORECASE)


def all_licenses() -> dict[str, Callable[[], str]]:
    """Each title, with a way to read its text."""
    files = (resources.files("clusterlab_resources") / "notices").iterdir()
    notices: dict[str, Callable[[], str]] = {
        file.name.removesuffix(".txt").replace("_", " "): partial(file.read_text, "utf-8")
        for file in files
        if file.name.endswith(".txt")
    }
    for package in required_packages():
        notices[f"{package.name} {package.version}"] = partial(_license_text, package)
    return dict(sorted(notices.items(), key=lambda notice: notice[0].lower()))


def required_packages() -> list[metadata.Distribution]:
    """The installed packages that ClusterLab needs, directly or not."""
    found: dict[str, metadata.Distribution] = {}

    def visit(requirement: str) -> None:
        name, extras = re.findall(r"([\w.-]+)(?:\[(.*?)\])?", requirement)[0]
        with suppress(metadata.PackageNotFoundError):  # it is for another platform
            package = metadata.distribution(name)
            if found.setdefault(package.name, package) is package:
                for needed in package.requires or ():
                    only_for = re.findall(r"\bextra\s*==\s*.([\w.-]+)", needed)
                    if not only_for or set(only_for) & set(extras.split(",")):
                        visit(needed)

    visit("clusterlab")
    return [package for name, package in found.items() if name != "clusterlab"]


def _license_text(package: metadata.Distribution) -> str:
    parts = [f"{package.name} {package.version}"]
    parts += [f"License: {name}" for name in package.metadata.get_all("License-Expression", [])]
    for file in package.files or ():
        if _LICENSE_FILE.search(file.as_posix()):
            text = file.read_binary().decode(errors="replace")
            parts.append(f"--- {'/'.join(file.parts[1:])} ---\n\n{text}")
        elif file.name.endswith(".cyclonedx.json"):  # the crates in a Rust library
            parts.append("\n".join(["--- Compiled in ---\n", *_components(file.read_binary())]))
    return "\n\n".join(parts)


def _components(bill_of_materials: bytes) -> Iterator[str]:
    for part in json.loads(bill_of_materials).get("components", ()):
        terms = ", ".join(entry.get("expression", "") for entry in part.get("licenses", ()))
        yield f"{part['name']} {part.get('version', '')} ({terms}) {part.get('author', '')}"
