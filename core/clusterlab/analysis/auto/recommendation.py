"""Auto's answer: a method with its settings, the reason, and the runners-up.

It first sketches the groups without committing to a method (`sketch`), and then looks for the
most familiar method that reproduces them (`trials`).
"""

from dataclasses import dataclass
from typing import Any

from sklearn.metrics import adjusted_rand_score

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.auto.auto_sample import Sample, draw
from clusterlab.analysis.auto.sketch import Evidence, Sketch, sketch_groups
from clusterlab.analysis.auto.trials import Trial, attempt, best_trial, other_readings, try_methods
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count
from clusterlab.geometry.metrics import EUCLIDEAN
from clusterlab.geometry.space import Space

_ALIKE = 0.9
"""Two results that agree this well (adjusted Rand) tell the same story."""
_FINDINGS = {
    Evidence.GAPS: "Sparse gaps divide the rows into {groups}",
    Evidence.MIXTURE: "The rows fit {groups} clearly better than fewer, with little gain from more",
    Evidence.UNEVENNESS: "The rows fall into {groups} that run into each other",
}


@dataclass(frozen=True)
class Candidate:
    algorithm: str
    settings: dict[str, Any]
    """Plain JSON values, for the whole data."""
    clusters: int
    reason: str


@dataclass(frozen=True)
class Recommendation:
    best: Candidate
    runners_up: tuple[Candidate, ...]
    """Two or three with other results; fewer only if there are hardly any distinct rows."""
    clear: bool
    """False if there are no clear clusters. `best` is then k-means with k = 1."""


def recommend(space: Space, seed: int = 0) -> Recommendation:
    if space.metric is not EUCLIDEAN:
        raise Refusal(f"Auto does not work with {space.metric.name} distance. Choose a method.")
    sample = draw(space, seed)
    sketch = sketch_groups(sample, seed)
    if sketch is None or not (scores := try_methods(sketch, sample, seed)):
        return _no_clusters(sample, seed)
    best = best_trial(scores)
    others = [*scores, *filter(None, (attempt(p, sample, seed) for p in other_readings(sketch)))]
    chosen = _runners_up(best, others, sketch)
    runners_up = tuple(_candidate(trial, _how_it_differs(trial, best)) for trial in chosen)
    reason = _why_best(best, sketch, scores[best])
    return Recommendation(_candidate(best, reason), runners_up, clear=True)


def _runners_up(best: Trial, trials: list[Trial], sketch: Sketch) -> list[Trial]:
    """Unlike results that suit the sketch best; failing those, other numbers of clusters."""
    ranked = sorted(trials, key=lambda t: (t.clusters not in sketch.other_ks, -t.agreement(sketch)))
    chosen = [best]
    for trial in ranked:
        if len(chosen) <= 3 and trial.clusters > 1 and all(_differ(trial, c) for c in chosen):
            chosen.append(trial)
    for trial in ranked:
        if len(chosen) <= 2 and trial.clusters not in {1, *(c.clusters for c in chosen)}:
            chosen.append(trial)
    return chosen[1:]


def _differ(a: Trial, b: Trial) -> bool:
    reads_alike = (a.algorithm, a.clusters) == (b.algorithm, b.clusters)
    return not reads_alike and adjusted_rand_score(a.labels, b.labels) < _ALIKE


def _no_clusters(sample: Sample, seed: int) -> Recommendation:
    reason = (
        "There are no clear clusters: no gap divides the rows, "
        "and no set of groups describes them clearly better than one."
    )
    slices = filter(None, (attempt(("kmeans", {"k": k}), sample, seed) for k in (2, 3)))
    best = Candidate("kmeans", {"k": 1, "seed": seed}, 1, reason)
    runners_up = tuple(
        _candidate(trial, f"Cuts the rows into {trial.clusters} slices, with arbitrary borders.")
        for trial in slices
    )
    return Recommendation(best, runners_up, clear=False)


def _candidate(trial: Trial, reason: str) -> Candidate:
    return Candidate(trial.algorithm, trial.settings, trial.clusters, reason)


def _why_best(best: Trial, sketch: Sketch, agreement: float) -> str:
    finding = _FINDINGS[sketch.evidence].format(groups=count(sketch.k, "group"))
    verb = "finds them" if agreement >= _ALIKE else "comes closest to them"
    caveat = "" if best.clusters == sketch.k else f", with {count(best.clusters, 'cluster')}"
    return f"{finding}, and {ALGORITHMS[best.algorithm].title} {verb}{caveat}."


def _how_it_differs(trial: Trial, best: Trial) -> str:
    agreement = max(0.0, adjusted_rand_score(best.labels, trial.labels))
    if trial.clusters == best.clusters:
        view = "Draws other borders between"
    else:
        view = f"Gives a {'finer' if trial.clusters > best.clusters else 'coarser'} view with"
    clusters = count(trial.clusters, "cluster")
    return f"{view} {clusters}, and agrees {agreement:.0%} with the first choice."
