"""The record of an older format, as the next format would have it."""

from clusterlab.document.storage.records import Record

_ESTIMATED_ANOTHER_WAY = {"meanshift": "quantile", "hdbscan": "min_samples"}


def from_format_1(record: Record) -> Record:
    """With the settings that give its result again, where the defaults have changed since."""
    table, settings, result = record["table"], record["settings"], record["result"]
    rows, algorithm = table.pop("rows"), record["algorithm"]
    record["preparation"].setdefault("missing", "skip")
    table["options"] |= {"keep_extremes": True, "plain_words": True}
    record["preparation"]["weigh"] = "columns"
    for index, column in enumerate(table["columns"]):
        column["source_cells"] = str(index) if column.pop("has_cells") else None
    if result:
        if name := _ESTIMATED_ANOTHER_WAY.get(algorithm):
            settings.setdefault(algorithm, {}).setdefault(name, result["parameters"][name])
        result = {"encoder": result.pop("encoder"), "outcome": result}
    document = {
        **{key: record[key] for key in ("preparation", "algorithm", "view", "names")},
        "dataset": {"source": table, **record["edits"]},
        "settings_by_algorithm": settings,
        "settled": [*record["preparation"], "metric"],
    }
    coursework = record["coursework"]
    return {"rows": rows, "document": document, "result": result, "coursework": coursework}
