"""The same clustering on a later file. Clusters that continue keep numbers, names and colors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusterlab.analysis.layouts.projections import View
from clusterlab.base.arrays import NOISE, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED
from clusterlab.base.wording import count, listing
from clusterlab.document.cluster_names import ClusterName, cluster_titles, match_names
from clusterlab.document.dataset import Dataset
from clusterlab.document.document import Document
from clusterlab.document.later_table import read_like, stepped_like
from clusterlab.document.palette import cluster_colors
from clusterlab.results.hand_edits import Merge, Split
from clusterlab.results.numbering import carry_numbers, overlaps
from clusterlab.results.result import Result
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.sources import is_frame, is_path

_MOST_OF_IT, _SOME_OF_IT = 2 / 3, 0.1
_MORE_SEEDS, _CLEAR_GAIN = 6, 1e-3


@dataclass(frozen=True, eq=False)
class Refit:
    document: Document
    result: Result
    continued: Mapping[int, int]
    """An earlier cluster's number -> its number now."""
    sentences: tuple[str, ...]

    def summary(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "sizes": self.result.sizes.tolist(),
            "noise": self.result.noise,
            "continued": [{"from": was, "to": now} for was, now in self.continued.items()],
            "notes": list(self.sentences),
        }


def refit(
    document: Document,
    result: Result,
    source: Any,
    options: ImportOptions = AUTOMATIC,
    force: bool = False,
) -> Refit:
    """`source` is a file, a data frame or an array."""
    stages, parts = [result], []
    while earlier := stages[0].earlier:
        stages.insert(0, earlier)
    rows = result.new_rows(source, options, force)
    for batch in rows.batches():
        parts.append([stage.label_rows(batch) for stage in stages])
    by_old_rules = np.concatenate(parts, axis=1)
    table = batch
    if is_path(source) or is_frame(source):
        table = stepped_like(
            document, rows.with_earlier_lines() or read_like(document, source, batch)
        )
    if table.rows != by_old_rules.shape[1]:
        raise Refusal("The file changed while it was being read. Try again.")
    view = document.view if {document.view.x, document.view.y} <= {"", *table.names} else View()
    later = replace(document, dataset=Dataset(table), view=view, names=(), verdict=None)
    later, fresh = _best_run(replace(later, edits=()), stages[0], by_old_rules[0])
    edited = _with_edits(fresh, stages, by_old_rules) if result.edits else None
    continued = _partners(result, edited or fresh, by_old_rules[-1])
    if edited:
        fresh = edited
    else:
        fresh = _numbered(fresh, continued)
        continued = {was: fresh.number_of(own) for was, own in continued.items()}
    later = replace(later, edits=fresh.edits, names=_names(document, result, fresh, continued))
    return Refit(later, fresh, continued, _sentences(document, result, fresh, continued))


def _best_run(later: Document, old: Result, by_old_rule: Labels) -> tuple[Document, Result]:
    """A cluster must not end for an unlucky start, so other seeds may try for a better fit."""
    best, method = later.run(), later.method
    if not method.takes(SEED.name) or not method.objective:
        return later, best
    for step in range(1, 1 + _MORE_SEEDS):
        if len(_partners(old, best, by_old_rule)) == old.clusters:
            break
        other = later.with_settings(seed=(old.parameters[SEED.name] + step) % (SEED.high + 1))
        rival = other.run()
        was, now = best.final.objective or 0, rival.final.objective or 0
        if (now - was if method.maximizes else was - now) > _CLEAR_GAIN * abs(was):
            later, best = other, rival
    return later, best


def _partners(old: Result, new: Result, by_old_rule: Labels) -> dict[int, int]:
    """A cluster continues if each fit, given the other's rows, takes its partner for it.

    One way alone would hand a name to a new group that the old rule has no other place for.
    """
    forward = _destinations(old.row_labels, new.label_rows(old.features.table))
    back = _destinations(new.row_labels, by_old_rule)
    return {was: now for was, now in sorted(forward.items()) if back.get(now) == was}


def _destinations(own: Labels, other: Labels) -> dict[int, int]:
    """Where most of each cluster's rows are. One that has shifted may be largely noise there."""
    clusters, others, shared = overlaps(own, other)
    placed, sizes = np.bincount(clusters, shared), np.bincount(own[(own >= 0) & (other >= NOISE)])
    is_most = (shared > _MOST_OF_IT * placed[clusters]) & (shared > _SOME_OF_IT * sizes[clusters])
    return dict(zip(clusters[is_most].tolist(), others[is_most].tolist(), strict=True))


def _numbered(fresh: Result, partners: Mapping[int, int]) -> Result:
    wanted = np.full(fresh.clusters, NOISE, np.int32)
    wanted[list(partners.values())] = list(partners)
    return fresh.numbered(carry_numbers(np.arange(fresh.clusters, dtype=np.int32), wanted).tolist())


def _with_edits(fresh: Result, stages: Sequence[Result], by_old_rules: Labels) -> Result | None:
    """`stages` are the old run and what each split or merge made of it. All must continue."""
    partners = _partners(stages[0], fresh, by_old_rules[0])
    if not len(partners) == stages[0].clusters == fresh.clusters:
        return None
    fresh, features = _numbered(fresh, partners), fresh.features
    for rule, labels in zip(stages[-1].edit_rules, by_old_rules[1:, features.rows], strict=True):
        if isinstance(rule.edit, Merge):
            fresh = fresh.merge(*rule.clusters)
            continue
        # Along the old cut: splitting afresh might cut a round cluster any other way.
        members = fresh.point_labels == rule.clusters[0]
        halves = np.array([members & (labels == n) for n in (*rule.clusters, fresh.clusters)])
        if not halves.any(axis=1).all():
            return None
        weights = halves / halves.sum(axis=1, keepdims=True)
        centers = features.metric.means(features.points, weights.dot)
        row = int(features.rows[members.argmax()])
        fresh = fresh.edited([Split(row, tuple(map(tuple, centers.tolist())))])
    return fresh


def _names(
    document: Document, old: Result, new: Result, continued: Mapping[int, int]
) -> tuple[ClusterName, ...]:
    """A cluster that cannot keep its number is given its old color outright."""
    matched, names = match_names(document.names, old), []
    colors, usual = cluster_colors(old.clusters, matched), cluster_colors(new.clusters)
    if new.features.table.rows_are_pixels:  # they have their own colors, unless the user chose any
        usual = [""] * new.clusters
        colors = [matched[was].color if was in matched else "" for was in range(old.clusters)]
    for was, now in continued.items():
        text, color = matched[was].text if was in matched else "", colors[was]
        if text or color != usual[now]:
            names.append(ClusterName(new.row_labels == now, text, color * (color != usual[now])))
    return tuple(names)


def _sentences(
    document: Document, old: Result, new: Result, continued: Mapping[int, int]
) -> tuple[str, ...]:
    titles = cluster_titles(match_names(document.names, old), old.clusters)
    rows = count(len(new.features.rows), "row")
    said = [f"Refitted on {rows}: {len(continued):,} of {count(old.clusters, 'cluster')} kept."]
    if ended := [title for was, title in enumerate(titles) if was not in continued]:
        said.append(f"No cluster now matches the earlier {listing(ended)}.")
    if fresh := [f"Cluster {n}" for n in range(new.clusters) if n not in continued.values()]:
        said.append(f"{listing(fresh)} {'is' if len(fresh) == 1 else 'are'} new.")
    if moved := [f"{titles[was]} is now number {n}" for was, n in continued.items() if n != was]:
        said.append(f"{listing(moved)}.")
    if old.edits and not new.edits:
        said.append("Your splits and merges were dropped, since the clusters under them changed.")
    if document.dataset.edited:
        said.append(
            "Removed and moved rows belong to the earlier table, and were not carried over."
        )
    return tuple(said)
