"""Whether the rows have groups, and the results that show them best.

In up to three columns it sketches the groups' shapes, and finds a method that reproduces them
(`sketch`, `trials`). In a table of more, methods and preparations vote (`entries`, `vote`).
"""

from dataclasses import dataclass
from itertools import chain

from clusterlab.analysis.auto.continuum import has_groups
from clusterlab.analysis.auto.entries import Entry, entries_for
from clusterlab.analysis.auto.preparations import FEW_COLUMNS, Views
from clusterlab.analysis.auto.reasons import Verdict
from clusterlab.analysis.auto.request import Request
from clusterlab.analysis.auto.shapes.point_sample import draw
from clusterlab.analysis.auto.shapes.sketch import Evidence, sketch_groups
from clusterlab.analysis.auto.shapes.trials import attempt, best_trial, other_readings, try_methods
from clusterlab.analysis.auto.table_sample import without_estimates
from clusterlab.analysis.auto.vote import ALIKE, ks_to_try, leap_in_tree, ranked
from clusterlab.analysis.scores.agreement import adjusted_rand
from clusterlab.analysis.scores.mingling import are_apart
from clusterlab.base.parameters import SEED
from clusterlab.features.categories import is_categorical
from clusterlab.features.matrix import prepare
from clusterlab.features.preparation import Preparation
from clusterlab.geometry.metrics import EUCLIDEAN


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    merit: str = ""
    """What the first entry's method does with the groups."""
    entries: tuple[Entry, ...] = ()
    """The best first."""
    by_vote: bool = False


def finding_in(request: Request, views: Views) -> Finding:
    main, shapes = views.main, None
    are_numbers = not any(is_categorical(main.table[name]) for name in main.encoder.columns)
    if main.points.shape[1] <= FEW_COLUMNS and are_numbers and main.metric is EUCLIDEAN:
        shapes = _by_shape(request, main.preparation)
        # A shape stays what it is when a column is stretched, so a sketch would undo the weights.
        is_usable = shapes.entries and not main.preparation.weights
        if is_usable and request.order.is_met_by(shapes.entries[0].labels):
            return shapes
    return _by_vote(request, views, shapes)


def _by_shape(request: Request, preparation: Preparation) -> Finding:
    seed = SEED.default
    features = prepare(request.table, preparation, request.removed)
    sample = draw(without_estimates(features), seed, features.encoder)
    sketch = sketch_groups(sample, seed)
    if sketch is None or not (scores := try_methods(sketch, sample, seed)):
        return Finding(Verdict.NONE)
    best, shuffled = best_trial(scores), sample.space.part(sample.rows)
    others = [*scores, *filter(None, (attempt(p, sample, seed) for p in other_readings(sketch)))]
    others.sort(key=lambda trial: (trial.clusters not in sketch.other_ks, -trial.agreement(sketch)))
    entries = (
        Entry(preparation, t.algorithm, t.settings, t.labels, shuffled) for t in (best, *others)
    )
    is_found = scores[best] >= ALIKE
    is_clear = (
        is_found and sketch.evidence is not Evidence.UNEVENNESS and are_apart(shuffled, best.labels)
    )
    merit = "finds them" if is_found else "comes closest to them"
    return Finding(Verdict.CLEAR if is_clear else Verdict.OVERLAPPING, merit, tuple(entries))


def _by_vote(request: Request, views: Views, shapes: Finding | None) -> Finding:
    """`shapes` has the last word on whether there are groups."""
    space = views.smooth
    leap = leap_in_tree(space)
    entries = entries_for(
        views, ks_to_try(space, request.order, leap), request.is_open("components")
    )
    entries = ranked(entries, views, leap, request.order)
    fitting = (entry for entry in entries if request.order.is_met_by(entry.labels))
    best = next(chain(fitting, entries), None)
    merit = f"wins a vote among {len(entries)} tries"
    if best is None or not (bool(shapes.entries) if shapes else has_groups(views)):
        return Finding(Verdict.NONE, merit, tuple(entries), by_vote=True)
    rivals = [entry for entry in entries if entry.clusters == best.clusters and entry is not best]
    seconded = any(adjusted_rand(best.labels, rival.labels) >= ALIKE for rival in rivals)
    cuts_a_shape = shapes and best.clusters > shapes.entries[0].clusters
    is_clear = seconded and not cuts_a_shape and are_apart(space, best.labels)
    return Finding(
        Verdict.CLEAR if is_clear else Verdict.OVERLAPPING, merit, tuple(entries), by_vote=True
    )
