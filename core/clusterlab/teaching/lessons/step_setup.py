"""What a step puts in the window: data, settings, and a place on the timeline."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from clusterlab.algorithms.algorithm import DEFAULT
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.layouts.projections import View, ViewKind
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED, Settings, complete
from clusterlab.document.document import Document
from clusterlab.features.preparation import MISSING, SCALE, WEIGH, Preparation
from clusterlab.results.result import Result
from clusterlab.samples import SAMPLE_PARAMETERS, SAMPLES
from clusterlab.teaching.lessons.file_formats import NEWEST_FORMAT, frame_zero
from clusterlab.teaching.lessons.personal_data import own_rows, own_seed
from clusterlab.teaching.lessons.toml_fields import Fields, blaming

_SOURCES = ("sample", "table", "rows", "blank")
SETUP_KEYS = (
    *_SOURCES, "options", "per_student", "columns", "scale", "view", "algorithm", "settings",
    "run", "frame", "log", "weights", "missing", "weigh", "components", "axes",
)  # fmt: skip
VIEWS = {"columns": "Columns", "pca": "PCA", "tsne": "t-SNE"}


@dataclass(frozen=True)
class Data:
    """A sample, a file, or rows written in the lesson. With none of them, an empty canvas."""

    title: str = ""
    """The name of the table that it gives."""
    sample: str = ""
    options: Settings = field(default_factory=dict)
    table: Path | None = None
    rows: str = ""
    seeded_by: str = ""
    """The lesson's title, if each student gets their own data."""

    @property
    def per_student(self) -> bool:
        return bool(self.seeded_by)

    def load(self, student: str = "") -> Document:
        if not self.per_student:
            return self._whole()
        if self.sample and SAMPLES[self.sample].generated:
            seed = own_seed(self.seeded_by, student, self.options.get(SEED.name, SEED.default))
            return SAMPLES[self.sample].document(**{**self.options, SEED.name: seed})
        whole = self._whole()  # its columns and scaling are then the same for the whole class
        table = own_rows(self.seeded_by, student, whole.dataset.source)
        return whole.with_dataset(replace(whole.dataset, source=table))

    def _whole(self) -> Document:
        if self.sample:
            return SAMPLES[self.sample].document(**self.options)
        if self.table is None and not self.rows:
            return Document()
        from clusterlab.tables.reading import read_table, read_text  # only these need polars

        if self.table is None:
            return Document.of_table(replace(read_text(self.rows), name=self.title))
        with blaming(f"the table {self.title} must lie beside the lesson file"):
            return Document.of_table(read_table(self.table))


@dataclass(frozen=True)
class Setup:
    data: Data = field(default_factory=Data)
    columns: tuple[str, ...] = ()
    scale: str = ""
    view: str = ""
    algorithm: str = DEFAULT
    settings: Settings = field(default_factory=dict)
    run: bool = False
    frame: int | None = None
    """Where the timeline of a run stands; None for its end."""
    format: int = NEWEST_FORMAT
    """Of the lesson's file, which says where `frame` counts from."""
    preparation: Settings = field(default_factory=dict)
    """The rarer fields of a `Preparation`."""
    axes: tuple[str, ...] = ()

    def position(self, result: Result) -> int:
        """The place of `frame` on this run's timeline. A faulty one lies past its end."""
        if self.frame is None:
            return result.last_index
        return frame_zero(result, self.format) + self.frame

    def document(self, loaded: Document) -> Document:
        """`loaded` is what `data` gave."""
        table, usual = loaded.dataset.source, loaded.preparation
        columns = tuple(table[name].name for name in self.columns) or usual.columns
        prepared = loaded.with_preparation(columns=columns, scale=self.scale or usual.scale)
        for name in (*self.axes, *self.preparation.get("log", ())):
            table[name]  # refuses a column that is not there
        prepared = prepared.with_preparation(**self.preparation)
        view = View(ViewKind(self.view or (ViewKind.COLUMNS if self.axes else ViewKind.USUAL)))
        if view.kind is ViewKind.COLUMNS:
            view = View(ViewKind.COLUMNS, *(self.axes or columns)[:2])
        plain = replace(prepared, settings_by_algorithm={}, view=view)
        return plain.adopting(self.algorithm, self.settings)


def read_setup(fields: Fields, earlier: Setup, title: str, folder: Path) -> Setup:
    """New data starts afresh. Otherwise, what is not named stays as `earlier` had it."""
    if (data := _read_data(fields, title, folder)) is not None:
        earlier = Setup(data, format=earlier.format)
    data = earlier.data
    if "per_student" in fields:
        data = replace(data, seeded_by=title if fields.switch("per_student") else "")
    if data.per_student and not data.title:
        raise fields.refusal("per_student", "needs data: a sample, a table or rows.")
    algorithm = fields.choice("algorithm", ALGORITHMS) or earlier.algorithm
    kept = earlier.settings if algorithm == earlier.algorithm else {}
    with blaming("setup.settings"):
        given = fields.mapping("settings")
        ALGORITHMS[algorithm].settings(given)  # refuses a name before it is used as a keyword
        tried = Document().adopting(algorithm, kept).with_settings(**given)
    axes = fields.list_of("axes", str, "two column names")
    if len(axes) not in (0, 2):
        raise fields.refusal("axes", "must name two columns, x and y.")
    return Setup(
        data,
        fields.list_of("columns", str, "a list of column names") or earlier.columns,
        fields.choice("scale", SCALE.options) or earlier.scale,
        fields.choice("view", VIEWS) or earlier.view,
        algorithm,
        tried.settings,
        fields.switch("run") or "frame" in fields,
        fields.whole("frame"),
        earlier.format,
        {**earlier.preparation, **_read_preparation(fields)},
        axes or earlier.axes,
    )


def _read_preparation(fields: Fields) -> Settings:
    """Only the fields that are named."""
    values: dict[str, Any] = {
        "log": fields.list_of("log", str, "a list of column names"),
        "weights": fields.mapping("weights"),
        "missing": fields.choice("missing", MISSING.options),
        "weigh": fields.choice("weigh", WEIGH.options),
        "components": fields.whole("components"),
    }
    named = {name: value for name, value in values.items() if name in fields}
    with blaming("setup"):
        Preparation(**named)
    return named


def _read_data(fields: Fields, title: str, folder: Path) -> Data | None:
    if sum(source in fields for source in _SOURCES) > 1:
        raise Refusal("setup takes only one of sample, table, rows and blank.")
    sample, options = fields.choice("sample", SAMPLES), fields.mapping("options")
    if options and not (sample and SAMPLES[sample].generated):
        raise fields.refusal("options", "go with a generated sample, such as blobs.")
    if sample:
        with blaming("setup.options"):
            complete(SAMPLE_PARAMETERS, options, sample)
        return Data(SAMPLES[sample].title, sample, options)
    if "table" in fields:
        name = fields.text("table", required=True)
        if set(name) & set("/\\:") or not name.isprintable() or not name.strip("."):
            raise fields.refusal("table", "must name a file beside the lesson, with no folder.")
        return Data(name, table=folder / name)
    if "rows" in fields:
        return Data(title, rows=fields.text("rows", required=True))
    return Data() if fields.switch("blank") else None
