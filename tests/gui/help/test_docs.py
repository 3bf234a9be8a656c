"""The manual's examples run, its links lead somewhere, and its reference is current."""

import re
import runpy
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from picture_samples import photograph
from PIL import Image

from clusterlab.cli import main
from clusterlab_gui.help.typesetting import anchor

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = (line for kind, text in blocks(page) if not kind for line in text.splitlines())
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("clusterlab ")
    ]


def scripts(page):
    return [text for kind, text in blocks(page) if kind == "python"]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if commands(p) or scripts(p)], ids=lambda p: p.stem
)
def test_the_examples_run(page, qapp, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, source in {
        "customers": "customers",
        "march": "customers",
        "retail": "retail",
    }.items():
        shutil.copy(data / f"{source}.csv", f"{name}.csv")
    Path("baskets.csv").write_text("bread,butter\nbread,butter,jam\ntea,jam\n" * 5, "utf-8")
    lines = (f"{order},{item},1\n" for order in range(9) for item in ("tea", f"cake {order % 2}"))
    Path("log.csv").write_text("Invoice,Product,Quantity\n" + "".join(lines), "utf-8")
    for seed, name in enumerate(["photo.jpg", "other.jpg"]):
        Image.fromarray(photograph(seed=seed)).save(name)
    Path("submissions").mkdir()
    shutil.copy(data / "released-lesson" / "ann.clusterlab", "submissions")
    Path("shops.toml").write_text(
        "".join(text for kind, text in blocks(page) if kind == "toml"), "utf-8"
    )

    for words in commands(page):
        assert main(words) == 0, words
    for script in scripts(page):
        exec(script, {})


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            assert heading in map(
                anchor, re.findall("^#+ (.+)", path.read_text("utf-8"), re.MULTILINE)
            )


def test_every_page_is_in_the_readme_and_every_picture_on_a_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name}) |" not in readme] == []
    shown = set(re.findall(r"images/([^)]+)", "".join(page.read_text("utf-8") for page in PAGES)))
    assert shown == {path.name for path in ROOT.glob("docs/images/*")}


@pytest.mark.parametrize(
    "command",
    ["inspect", "run", "sweep", "predict", "report", "rules", "sql", "grade", "lesson check"],
)
def test_every_option_is_in_the_manual(command, capsys):
    def options(text):
        return set(re.findall(r"--(?!no-)[a-z]+(?:-[a-z]+)*", text))

    with suppress(SystemExit):
        main([*command.split(), "--help"])
    offered = options(capsys.readouterr().out.split("\n\n")[0])  # its usage
    assert "--json" in offered
    assert offered <= options("".join(page.read_text("utf-8") for page in PAGES))


def test_the_reference_is_current(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    reference = runpy.run_path(str(ROOT / "docs" / "remake.py"))["reference"]
    assert (ROOT / "docs" / "parameters.md").read_text("utf-8") == reference()
