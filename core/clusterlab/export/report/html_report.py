"""A result as one page of HTML that needs no other file, no script and no network."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import resources
from pathlib import Path

import jinja2

from clusterlab.algorithms.frame import Stop
from clusterlab.analysis.cautions import cautions, long_tailed
from clusterlab.analysis.profiles.cluster_profiles import Profiles, describe
from clusterlab.analysis.profiles.members import largest
from clusterlab.analysis.scores.silhouette_words import describe_silhouette
from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import atomic_write, same_file
from clusterlab.base.version import VERSION
from clusterlab.base.wording import count, listing, percent
from clusterlab.base.work import report
from clusterlab.document.cluster_names import cluster_titles, match_names
from clusterlab.document.document import Document
from clusterlab.document.palette import NOISE_COLOR, cluster_colors
from clusterlab.export.report import facts
from clusterlab.export.report.svg_scatter import Scatter, scatters
from clusterlab.export.report.svg_spreads import boxes, silhouette_blades
from clusterlab.results.result import Result
from clusterlab.tables.row_titles import row_title, value_text
from clusterlab.tables.table import Table

MOST_CLUSTERS, MOST_HEAT_ROWS, MOST_BOX_PLOTS = 24, 30, 12
WEAK_SILHOUETTE = 0.25
MUCH_NOISE = 0.3
FEW_ROWS = 5

_HOTTEST = 2.0
"""The contrast, in standard deviations, that gets the heat map's full color."""


def report_html(document: Document, result: Result) -> str:
    profiles = describe(result)
    report("Writing the report")
    features, names = result.features, match_names(document.names, result)
    colors, shown = cluster_colors(result.clusters, names), largest(result, MOST_CLUSTERS)
    titles = cluster_titles(names, result.clusters)
    warnings = [features.table.with_titles(own.message) for own in cautions(features, result)]
    plotted = profiles.columns[:MOST_BOX_PLOTS] if shown else ()
    plots = scatters(result, document.view, colors)
    page = _templates().get_template("page.html")
    return page.render(
        version=VERSION,
        result=result,
        table=features.table,
        profiles=profiles,
        shown=shown,
        titles=titles,
        colors=colors,
        verdict=describe_silhouette(result),
        cautions=[*warnings, *_doubts(result, titles)],
        scatters=plots,
        whole_names=_whole_names(features.table, profiles, shown, plots, warnings),
        heat_rows=profiles.columns[:MOST_HEAT_ROWS],
        box_plots=[boxes(column, features, shown) for column in plotted],
        silhouette=silhouette_blades(result, shown),
        scores=facts.score_facts(result),
        method={
            "Source": facts.source_facts(document.dataset),
            "Preparation": facts.preparation_facts(result),
            "Settings": facts.setting_facts(result),
        },
    )


def write_report(path: Path, document: Document, result: Result) -> None:
    if same_file(path, document.dataset.source.source):
        raise Refusal(f"{path} is the table that was clustered. Write the report to another name.")
    page = report_html(document, result)
    with atomic_write(path) as file:
        file.write(page.encode(errors="replace"))


def _whole_names(
    table: Table,
    profiles: Profiles,
    shown: Sequence[int],
    plots: Sequence[Scatter],
    warnings: Sequence[str],
) -> list[tuple[str, str]]:
    """The title and the name of each column that the page shortens, since paper has no tooltips."""
    clusters = [profiles.clusters[cluster] for cluster in shown]
    named = [column.name for column in profiles.columns[:MOST_HEAT_ROWS]]
    named += [found.column for own in clusters for found in own.categories]
    named += [scale.axis.column for plot in plots for scale in (plot.x, plot.y)]
    texts = [own.sentence for own in clusters] + [own.rule.text for own in clusters if own.rule]
    used = {*table.unsplit(named), *table.names_in("\n".join([*texts, *warnings]))}
    titles = ((table.title(name), name) for name in table.names if name in used)
    return [(title, name) for title, name in titles if title != name]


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
            f"{listing(tiny)} {'has' if len(tiny) == 1 else 'have'} under {FEW_ROWS} rows: "
            "more likely unusual rows than a segment."
        )
    features = result.features
    skewed = [f'"{name}"' for name in long_tailed(features)]
    if skewed and "log" not in features.metric.fixed:
        yield (
            f"A few very high values in {listing(skewed)} weigh heavily on the result. "
            "Clustering on the logarithm would even that out."
        )


@cache
def _templates() -> jinja2.Environment:
    folder = resources.files("clusterlab_resources") / "report"
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: (folder / name).read_text(encoding="utf-8")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(count=count, percent=percent, heat=_heat, px="{:.1f}".format)
    templates.globals.update(
        row_title=row_title, value_text=value_text, isnan=math.isnan, noise_color=NOISE_COLOR
    )
    return templates


def _heat(contrast: float) -> str:
    """Orange above the whole and blue below, never too dark for black text."""
    strength = round(200 * min(abs(contrast) / _HOTTEST, 1))
    return f"{'#ee7733' if contrast > 0 else '#4a98e0'}{strength:02x}"
