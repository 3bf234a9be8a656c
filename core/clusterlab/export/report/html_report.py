"""A result as one page of HTML that needs no other file, no script and no network."""

import math
from collections.abc import Sequence
from functools import cache
from importlib import resources

import jinja2

from clusterlab.analysis.profiles import profile_table
from clusterlab.analysis.profiles.members import largest
from clusterlab.analysis.profiles.profile_table import ProfileTable
from clusterlab.base.version import VERSION
from clusterlab.base.wording import count, percent
from clusterlab.base.work import report
from clusterlab.document.palette import NOISE_COLOR
from clusterlab.export.report.svg_curves import curve_plot
from clusterlab.export.report.svg_scatter import Scatter, scatters
from clusterlab.export.report.svg_spreads import boxes, silhouette_blades
from clusterlab.export.report.write_up import WriteUp
from clusterlab.tables.row_titles import row_title

MOST_CLUSTERS, MOST_LINES, MOST_BOX_PLOTS = 24, 400, 12

_MOST_ACROSS = 6
"""More clusters than fit a sheet of paper are shared evenly among several tables."""


def report_html(written: WriteUp) -> str:
    report("Writing the report")
    result, profiles = written.result, written.profiles
    features, shown = result.features, largest(result.sizes, MOST_CLUSTERS)
    plotted = profiles.table.numbers[:MOST_BOX_PLOTS] if shown else ()
    plots = scatters(result, written.document.view, written.colors)
    figures = profiles.table.shortened(MOST_LINES)
    page = _templates().get_template("page.html")
    return page.render(
        **vars(written),
        version=VERSION,
        table=features.table,
        figures=figures,
        shown=shown,
        across=math.ceil(len(shown) / (math.ceil(len(shown) / _MOST_ACROSS) or 1)),
        curves=profiles.curves and curve_plot(profiles.curves),
        scatters=plots,
        whole_names=_whole_names(written, figures, shown, plots),
        box_plots=[boxes(column, features, shown) for column in plotted],
        silhouette=silhouette_blades(result, shown),
    )


def _whole_names(
    written: WriteUp, figures: ProfileTable, shown: Sequence[int], plots: Sequence[Scatter]
) -> list[tuple[str, str]]:
    """The title and the name of each column that the page shortens, since paper has no tooltips."""
    table = written.result.features.table
    clusters = [written.profiles.clusters[cluster] for cluster in shown]
    named = [line.name for line in figures.lines]
    named += [scale.axis.column for plot in plots for scale in (plot.x, plot.y)]
    texts = [own.sentence for own in clusters] + [own.rule.text for own in clusters if own.rule]
    used = {*table.unsplit(named), *table.names_in("\n".join([*texts, *written.cautions]))}
    titles = ((table.title(name), name) for name in table.names if name in used)
    return [(title, name) for title, name in titles if title != name]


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
    templates.filters.update(count=count, percent=percent, px="{:.1f}".format)
    templates.globals.update(
        row_title=row_title, key=profile_table, isnan=math.isnan, noise_color=NOISE_COLOR
    )
    return templates
