"""How a result was made and how it scores, as pairs of a label and a text."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from clusterlab.analysis.scores.k_sweep import criteria_for
from clusterlab.analysis.scores.silhouette_words import describe_silhouette
from clusterlab.base.parameters import SEED, Choice, Parameter, Positions, Radius, Switch
from clusterlab.base.wording import count, listing, number
from clusterlab.document.dataset import Dataset
from clusterlab.document.document import Document
from clusterlab.features.encoder import Category
from clusterlab.features.gaps import estimates_gaps, gap_counts, ticks_among
from clusterlab.features.preparation import SCALE
from clusterlab.features.weights import describe_weights
from clusterlab.geometry.metrics import Coordinates
from clusterlab.results.result import Result
from clusterlab.tables.cells.cell_notes import describe_scales

Facts = Iterator[tuple[str, str]]

_MOST_LISTED = 40
_INDICES = ("calinski_harabasz", "davies_bouldin")
_OF_A_MODEL = ("bic", "aic")
_SCALINGS = {
    "standard": "each column to a mean of 0 and a standard deviation of 1",
    "minmax": "each column to a range of 1",
    "robust": "each column by its median and interquartile range",
    "none": "the columns keep their own units",
}


def source_facts(dataset: Dataset) -> Facts:
    """The file goes by its name alone: its folder is nobody else's business."""
    table = dataset.source
    unnamed = "Drawn points" if dataset.drawn else "A data frame or an array"
    yield "File" if table.source else "Data", table.name or unnamed
    if (read := table.as_read).rows:
        yield "Size", f"{count(read.rows, 'row')}, {count(len(read.columns), 'column')}"
    for name, value in table.options.items():
        yield name.replace("_", " ").capitalize(), _option(value)
    if table.notes:
        yield "Reading", " ".join(table.notes)
    for place, (step, effect) in enumerate(zip(table.steps, table.effects, strict=True), 1):
        yield f"Step {place}", f"{step}. {effect}"
    yield "Edited rows", listing(list(_edits(dataset))) or "None"


def preparation_facts(result: Result) -> Facts:
    def listed(names: Iterable[str]) -> str:
        return listing(list(map(called, names)), _MOST_LISTED)

    features, called = result.features, result.features.table.whole_title
    preparation, encoder = features.preparation, features.encoder
    yield "Clustered", listed(encoder.columns)
    if reasons := [f"{called(name)} ({why})" for name, why in features.unused_columns().items()]:
        yield "Not clustered", listing(reasons, _MOST_LISTED)
    scaling = _SCALINGS[preparation.scale]
    if features.metric.coordinates is Coordinates.FROM_ZERO and preparation.scale != "none":
        scaling = "each column divided by its spread, with its zero left where it is"
    yield "Scaling", f"{SCALE.options[preparation.scale]}: {scaling}"
    if logs := [name for name, part in encoder.measures.items() if part.log]:
        yield "Logarithm", listed(logs)
    if weights := describe_weights(features.table, preparation, _MOST_LISTED):
        yield "Weights", f"{weights}: a column counts like so many copies of it"
    if scales := describe_scales(features.table[name] for name in encoder.columns):
        yield "Scales", " ".join(scales)
    if categories := [part.name for part in encoder.parts if isinstance(part, Category)]:
        yield "Categories", f"{listed(categories)}: a yes-or-no column a value"
    if encoder.axes is not None:
        yield "Components", f"Clustered on {count(len(encoder.axes), 'principal component')}"
    yield "Gaps", ". ".join(_gaps(result)) or "None in the clustered columns"


def choice_facts(document: Document) -> Facts:
    if (verdict := document.verdict) and verdict.recipe == document.recipe:
        grounds = document.dataset.source.with_titles(verdict.grounds)
        yield "Chosen by", f"Find clusters (Auto). {grounds}".strip()


def setting_facts(result: Result) -> Facts:
    algorithm = result.algorithm
    yield "Method", f"{algorithm.title}. {algorithm.summary}"
    for parameter in algorithm.parameters:
        value = result.parameters.get(parameter.name)
        if value not in (None, ()):
            estimated = parameter.default is None and result.given.get(parameter.name) is None
            yield parameter.label, _setting(parameter, value, result) + " (automatic)" * estimated
    if not algorithm.takes(SEED.name):
        yield SEED.label, "None: the method has no randomness"
    if names := result.center_names:
        yield f"{algorithm.center_noun.capitalize()}s", listing(names, _MOST_LISTED)
    yield "Run", str(result.final.stop).capitalize()
    if rules := result.edit_rules:
        yield "By hand", ". ".join(map(str, rules))
    yield "New rows", result.new_row_rule


def score_facts(result: Result, *, graded: bool) -> Facts:
    yield "Silhouette", describe_silhouette(result, graded).removeprefix("Silhouette ")
    if result.algorithm.objective and result.final.objective is not None:
        yield result.algorithm.objective, number(result.final.objective)
    if result.noise:
        return  # the other indices would take noise for a cluster
    keys = _INDICES if result.earlier else (*_INDICES, *_OF_A_MODEL)
    for criterion in criteria_for(result.algorithm, result.features.metric):
        if criterion.key in keys and (reading := criterion.measure(result)):
            yield criterion.title, f"{number(reading.value)}. {criterion.advice}"


def _option(value: object) -> str:
    match value:
        case bool():
            return "Yes" if value else "No"
        case list():
            return listing(value, _MOST_LISTED)
        case dict():
            return "; ".join(f"{name}: {_option(own)}" for name, own in value.items())
    return str(value) if str(value).strip() else repr(value)


def _edits(dataset: Dataset) -> Iterator[str]:
    edited = np.zeros(dataset.rows, bool)
    for patch in dataset.patches.values():
        edited[patch.rows] = True
    if dataset.added:
        yield f"{count(dataset.added, 'point')} added"
    if moved := int(edited.sum()) - dataset.added:
        yield f"{count(moved, 'point')} moved"
    if removed := len(dataset.removed):
        yield f"{count(removed, 'row')} removed"


def _gaps(result: Result) -> Iterator[str]:
    features = result.features
    gaps = int(gap_counts(features.table, features.encoder.columns)[features.rows].sum())
    if rows := int(features.estimated.sum()):
        use = "clustering only"
        if features.gaps_skipped_by(result.algorithm):
            use = "plots and distances only, since the fit skips them"
        yield (
            f"{count(gaps, 'gap')} in {count(rows, 'row')} estimated from similar rows, for "
            f"{use}: the profiles count real values"
        )
    elif gaps:
        yield f"{count(gaps, 'gap')} filled with the column's median or most common value"
    if features.gap_rows:
        why = "a gap in a clustered column"
        if estimates_gaps(features.preparation):
            why = "gaps in half or more of the clustered columns"
            why += ", or no answer at all" * bool(
                ticks_among(features.table, features.encoder.columns)
            )
        yield f"{count(features.gap_rows, 'row')} left out for {why}"


def _setting(parameter: Parameter, value: Any, result: Result) -> str:
    match parameter:
        case Choice():
            return parameter.options[value]
        case Switch():
            return "Yes" if value else "No"
        case Radius():
            return f"{number(value, 6)} {result.features.radius_unit}"
        case Positions():
            spots = [f"({'; '.join(number(x, 6) for x in spot)})" for spot in value]
            return listing(spots, _MOST_LISTED)
    return number(value, 6) if isinstance(value, float) else str(value)
