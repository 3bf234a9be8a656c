"""What every report says of a result, whether it is a page or a workbook."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from clusterlab.algorithms.frame import Stop
from clusterlab.analysis.cautions import cautions, long_tailed
from clusterlab.analysis.profiles.cluster_profiles import Profiles, describe
from clusterlab.analysis.scores.silhouette_words import describe_silhouette
from clusterlab.base.wording import count, quoted_listing
from clusterlab.document.cluster_names import match_names
from clusterlab.document.document import Document
from clusterlab.document.palette import result_colors
from clusterlab.export.report import facts
from clusterlab.results.result import Result
from clusterlab.tables.step_forms import ByRow, Per, Where

WEAK_SILHOUETTE = 0.25
MUCH_NOISE = 0.3
FEW_ROWS = 5


@dataclass(frozen=True, eq=False)
class WriteUp:
    document: Document
    result: Result
    profiles: Profiles
    titles: list[str]
    """The user's names, and the suggested ones where there are none."""
    colors: list[str]
    headline: str
    lead: str
    cautions: list[str]
    scores: list[tuple[str, str]]
    method: dict[str, list[tuple[str, str]]]


def write_up(document: Document, result: Result) -> WriteUp:
    features, profiles = result.features, describe(result)
    names = match_names(document.names, result)
    titles = profiles.titles({cluster: name.text for cluster, name in names.items()})
    warnings = [features.table.with_titles(own.message) for own in cautions(features, result)]
    found = count(result.clusters, "cluster") if result.clusters else "No clusters"
    source = features.table.name or ("drawn points" if document.dataset.drawn else "the data")
    return WriteUp(
        document,
        result,
        profiles,
        titles,
        colors=result_colors(result, names),
        headline=f"{found} in {source}",
        lead=" ".join(_opening(document, result)),
        cautions=[*warnings, *_doubts(result, titles)],
        scores=list(facts.score_facts(result, graded=not document.standing_verdict)),
        method={
            "Source": list(facts.source_facts(document.dataset)),
            "Preparation": list(facts.preparation_facts(result)),
            "Settings": [*facts.choice_facts(document), *facts.setting_facts(result)],
        },
    )


def cluster_records(profiles: Profiles, titles: list[str]) -> list[dict[str, Any]]:
    """Plain values, for JSON and data frames."""
    return [
        {
            "cluster": cluster,
            "name": titles[cluster],
            "suggested_name": own.suggested_name,
            "rows": own.size,
            "share": own.share,
            "sentence": own.sentence,
            "rule": own.rule and own.rule.text,
        }
        for cluster, own in enumerate(profiles.clusters)
    ]


def _opening(document: Document, result: Result) -> Iterator[str]:
    """Which rows these are, since every figure is compared with theirs."""
    features, table = result.features, result.features.table
    for step, effect in zip(table.steps, table.effects, strict=True):
        which = f"which {effect[:1].lower()}{effect[1:]}"
        match step:
            case Where():
                yield f"Filtered to {step.condition}, {which}"
            case Per():
                yield f"Grouped by {step.key}, {which}"
            case ByRow():
                yield f"Rows are compared by their {step.how}, not their size."
    rows = count(len(features.rows), "row")
    yield f"{result.algorithm.title} on {rows} and {count(len(features.encoder.parts), 'column')}."
    if rules := result.edit_rules:
        yield f"By hand: {'. '.join(map(str, rules))}."
    if left_out := result.left_out - len(table.outside):
        yield f"{count(left_out, 'more row was', 'more rows were')} left out."
    if result.left_out or any(isinstance(step, Per) for step in table.steps):
        yield f"“Overall” and “the average” are of these {rows}."
    if headline := document.standing_verdict and document.standing_verdict.headline:
        yield f"{headline.removesuffix('.')}."
    yield f"{describe_silhouette(result, graded=not headline)}."


def _doubts(result: Result, titles: list[str]) -> Iterator[str]:
    """What a reader who did not watch the run should know before trusting it."""
    if result.final.stop is Stop.LIMIT:
        yield "The run reached its iteration limit before it settled, so the clusters may shift."
    if result.silhouette is not None and result.silhouette < WEAK_SILHOUETTE:
        yield (
            "The silhouette is low: the clusters overlap or are not round. Check in the plots "
            "that they are groups, and not slices of one cloud."
        )
    if (share := result.noise / len(result.point_labels)) > MUCH_NOISE:
        yield f"{share:.0%} of the rows are noise. The clusters and their scores describe the rest."
    few = min(FEW_ROWS, len(result.point_labels) / 50)
    if tiny := [title for title, size in zip(titles, result.sizes, strict=True) if size < few]:
        yield (
            f"{quoted_listing(tiny)} {'has' if len(tiny) == 1 else 'have'} under {FEW_ROWS} rows: "
            "more likely unusual rows than a segment."
        )
    features = result.features
    skewed = long_tailed(features)
    if skewed and "log" not in features.metric.fixed:
        yield (
            f"A few very high values in {quoted_listing(skewed)} weigh heavily on the result. "
            "Clustering on the logarithm would even that out."
        )
