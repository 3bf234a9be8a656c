"""A step's start in a sentence or two, for someone who does not read its keys."""

from clusterlab.algorithms.algorithm import DEFAULT
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.parameters import Choice, without
from clusterlab.base.wording import count, listing
from clusterlab.samples import SAMPLES
from clusterlab.teaching.authoring.draft import DATA_KEYS, Values
from clusterlab.teaching.authoring.solving.directions import rows_in_words, value_in_words

_TOLD_APART = (*DATA_KEYS, "algorithm", "settings", "run", "frame")


def describe_setup(setup: Values) -> str:
    algorithm, settings = ALGORITHMS[setup.get("algorithm", DEFAULT)], setup.get("settings", {})
    choices = {own.name: own.options for own in algorithm.parameters if isinstance(own, Choice)}
    worded = {
        key: choices[key].get(own, own) if key in choices else own for key, own in settings.items()
    }
    if "frame" in setup:
        timeline = f"The run stands at frame {setup['frame']}."
    else:
        timeline = "The run is finished." if setup.get("run") else "It has not run yet."
    data = _with(_data(setup), {**setup.get("options", {}), **without(setup, *_TOLD_APART)})
    return f"Data: {data}.\nMethod: {_with(algorithm.title, worded)}.\n{timeline}"


def describe_show(show: Values) -> str:
    parts = [f"the {show[key]} {key}" for key in ("tab", "chart") if key in show]
    parts += [key.replace("_", " ") for key in ("regions", "row_names") if show.get(key)]
    parts += [f"{rows_in_words(show['select'])} selected"] if "select" in show else []
    return f"\nOn show: {listing(parts)}." if parts else ""


def _data(setup: Values) -> str:
    if "sample" in setup:
        return SAMPLES[setup["sample"]].title
    if "rows" in setup:
        return f"{count(len(setup['rows'].strip().splitlines()) - 1, 'row')}, kept in the lesson"
    return str(setup.get("table", "an empty canvas"))


def _with(name: str, values: Values) -> str:
    pairs = "; ".join(f"{key} = {value_in_words(value)}" for key, value in values.items())
    return f"{name} ({pairs})" if pairs else name
