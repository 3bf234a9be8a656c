"""The races: each feature's inputs, its two sides and the check on their answers."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import _race_checks as checks
from _race_timing import Side

SHAPES = SMALL, LONG, WIDE = "small", "long", "wide"
Size = tuple[int, int]
Peer = tuple[Side, tuple[str, ...]]


@dataclass(frozen=True)
class Race:
    feature: str
    ours: Side
    sizes: tuple[Size, Size, Size]
    """Rows and columns for each of `SHAPES`."""
    peers: tuple[Peer, ...] = ()
    """Each with the shapes on which it might be the fastest."""
    check: checks.Check = checks.same_partition
    generator: str = "clouds"


def _ours(function: str, **settings: Any) -> Side:
    return Side("ClusterLab", "_race_ours", function, settings)


def _peer(module: str, name: str, function: str, *shapes: str, **settings: Any) -> Peer:
    return Side(name, module, function, settings), shapes or SHAPES


def _sizes(long: Size, wide: Size) -> tuple[Size, Size, Size]:
    return (1000, 6), long, wide


_method, _table = partial(_peer, "_race_method_peers"), partial(_peer, "_race_table_peers")
_of_customers = partial(Race, generator="customers")
_SKLEARN = "scikit-learn"
_GENES = 400, 3000
_EMBEDDINGS = 4000, 512
_FILES = (1000, 10), (300_000, 10), (400, 2000)
_WORKBOOKS = (1000, 10), (30_000, 10), (200, 1000)
_RESULTS = (1000, 10), (100_000, 10), (400, 1000)
_LOGS = (1000, 10), (1_000_000, 6), (400, 2000)
_FORMULAS = [
    ["compute", "each = Spend 0 / Visits 2"],
    ["where", "Town 3 IN ('Lyon', 'Graz') AND each > 4"],
]
_SAME_CELLS = checks.in_files("Score 1", checks.same_values)

_PREPARING = (
    *(
        _of_customers(
            f"open {name}",
            _ours("open_file", suffix=suffix),
            sizes,
            (_table("polars", "polars_open", suffix=suffix),),
            checks.same_values,
        )
        for name, suffix, sizes in (
            ("CSV", ".csv", _FILES),
            ("workbook", ".xlsx", _WORKBOOKS),
            ("Parquet", ".parquet", _FILES),
        )
    ),
    _of_customers(
        "prepare",
        _ours("prepare", missing="median"),
        _FILES,
        (_table("polars", "polars_prepare"),),
        checks.same_columns,
    ),
    _of_customers(
        "filter and formula",
        _ours("steps", named=_FORMULAS, made="each"),
        _LOGS,
        (_table("polars", "polars_formula"),),
        checks.same_values,
    ),
    Race(
        "one row for each customer",
        _ours("steps", named=[["per", "Customer"]], made="Total Spend 0"),
        _LOGS,
        (_table("polars", "polars_per_customer"),),
        checks.same_values,
        "purchases",
    ),
    Race(
        "shapes",
        _ours("steps", named=[["by_row", "shape"]], made="x0 (shape)"),
        _sizes((300_000, 12), _GENES),
        (_table(_SKLEARN, "sklearn_shapes"),),
        checks.same_values,
    ),
    _of_customers("prepare, estimating gaps", _ours("prepare", missing="estimate"), _RESULTS),
    Race(
        "PCA",
        _ours("pca"),
        _sizes((500_000, 20), _GENES),
        (_table(_SKLEARN, "sklearn_pca"),),
        checks.variance_kept,
    ),
)
_METHODS = (
    Race(
        "k-means, one start",
        _ours("lloyd"),
        _sizes((500_000, 8), (10_000, 512)),
        (_method(_SKLEARN, "sklearn_lloyd"), _method("faiss", "faiss_lloyd")),
        checks.inertia,
    ),
    Race(
        "k-means, ten starts",
        _ours("with_k", algorithm="kmeans"),
        _sizes((200_000, 8), (10_000, 512)),
        (_method(_SKLEARN, "sklearn_kmeans"), _method("faiss", "faiss_kmeans")),
        checks.inertia,
    ),
    Race(
        "k-medoids",
        _ours("kmedoids"),
        _sizes((10_000, 8), _EMBEDDINGS),
        (_method("kmedoids", "fasterpam"),),
        checks.total_distance,
    ),
    *(
        Race(
            f"GMM, {kind}",
            _ours("gmm", covariance=kind),
            _sizes((30_000, 8), wide),
            (_method(_SKLEARN, "sklearn_gmm", covariance=kind),),
            checks.likelihood,
        )
        for kind, wide in (("full", (4000, 100)), ("diagonal", _GENES))
    ),
    Race(
        "latent classes",
        _ours("latent"),
        ((1000, 12), (30_000, 20), _GENES),
        (_method("StepMix", "stepmix"),),
        checks.likelihood,
        "survey",
    ),
    Race(
        "mean-shift",
        _ours("meanshift"),
        _sizes((20_000, 3), (400, 256)),
        tuple(_method(_SKLEARN, "sklearn_meanshift", jobs=jobs) for jobs in (1, -1)),
    ),
    Race(
        "DBSCAN",
        _ours("dbscan"),
        _sizes((300_000, 3), (8000, 512)),
        (
            _method("dbscan", "grid_dbscan", SMALL, LONG),
            _method(_SKLEARN, "sklearn_dbscan", SMALL, WIDE),
        ),
    ),
    Race(
        "HDBSCAN",
        _ours("hdbscan"),
        _sizes((50_000, 5), _EMBEDDINGS),
        (
            _method("fast_hdbscan", "fast_hdbscan", SMALL, LONG),
            _method(_SKLEARN, "sklearn_hdbscan", WIDE),
        ),
    ),
    Race(
        "Ward",
        _ours("hierarchy", linkage="ward"),
        _sizes((20_000, 5), _EMBEDDINGS),
        (
            _method("fastcluster", "fastcluster_vector", SMALL, LONG, linkage="ward"),
            _method("fastcluster", "fastcluster_matrix", SMALL, WIDE, linkage="ward"),
        ),
    ),
    Race(
        "single linkage",
        _ours("hierarchy", linkage="single"),
        _sizes((100_000, 5), _EMBEDDINGS),
        (
            _method("genieclust", "genieclust", gini_threshold=1.0),
            _method("fastcluster", "fastcluster_matrix", SMALL, WIDE, linkage="single"),
        ),
    ),
    Race(
        "average linkage",
        _ours("hierarchy", linkage="average"),
        _sizes((8000, 5), _EMBEDDINGS),
        (_method("fastcluster", "fastcluster_matrix", linkage="average"),),
    ),
    Race(
        "Genie",
        _ours("with_k", algorithm="genie"),
        _sizes((100_000, 5), _EMBEDDINGS),
        (_method("genieclust", "genieclust", gini_threshold=0.3),),
    ),
    Race(
        "spectral",
        _ours("with_k", algorithm="spectral"),
        _sizes((20_000, 5), _EMBEDDINGS),
        (
            _method(_SKLEARN, "sklearn_spectral", solver="lobpcg"),
            _method(_SKLEARN, "sklearn_spectral", SMALL, WIDE, solver="arpack"),
        ),
        checks.true_groups,
    ),
    Race(
        "Auto",
        _ours("auto"),
        _sizes((50_000, 8), _EMBEDDINGS),
        (_method("EVoC", "evoc"),),
        checks.true_groups,
    ),
)
_ANALYSES = (
    Race(
        "silhouette",
        _ours("silhouette"),
        _sizes((15_000, 8), (8000, 512)),
        (_table(_SKLEARN, "sklearn_silhouette"),),
        checks.same_values,
    ),
    Race(
        "Choose k",
        _ours("choose_k"),
        _sizes((30_000, 8), (2000, 512)),
        (_table(_SKLEARN, "sklearn_choose_k"),),
        checks.summed_inertia,
    ),
    Race(
        "stability",
        _ours("stability"),
        _sizes((30_000, 8), (1500, 512)),
        (_table(_SKLEARN, "sklearn_stability"),),
        checks.jaccard,
    ),
    Race(
        "t-SNE",
        _ours("tsne"),
        ((300, 6), (3000, 8), (1000, 512)),
        (_table("openTSNE", "opentsne"), _table(_SKLEARN, "sklearn_tsne", SMALL)),
        checks.neighbors_kept,
    ),
    Race(
        "outliers",
        _ours("outliers"),
        _sizes((50_000, 5), _EMBEDDINGS),
        (_table(_SKLEARN, "sklearn_outliers"),),
        checks.as_the_exact_peer,
    ),
    Race(
        "profiles of columns",
        _ours("column_profiles"),
        _sizes((200_000, 8), _GENES),
        (_table("NumPy", "numpy_profiles"),),
        checks.same_values,
    ),
    Race(
        "split a cluster",
        _ours("split"),
        _sizes((200_000, 8), _GENES),
        (_table(_SKLEARN, "sklearn_split"),),
    ),
    _of_customers("profiles with rules", _ours("whole_profiles"), _RESULTS),
)
_OUTPUTS = (
    _of_customers(
        "save",
        _ours("save"),
        _RESULTS,
        (_table("polars", "polars_export", suffix=".parquet"),),
        checks.unchecked,
    ),
    _of_customers(
        "reopen",
        _ours("reopen"),
        _RESULTS,
        (_table("polars", "polars_open", suffix=".parquet"),),
        checks.same_values,
    ),
    Race(
        "predict by centers",
        _ours("nearest_center"),
        _sizes((500_000, 8), (10_000, 512)),
        (_table(_SKLEARN, "sklearn_nearest_center"),),
    ),
    Race(
        "predict by nearest row",
        _ours("nearest_row"),
        _sizes((200_000, 8), (10_000, 512)),
        (_table("SciPy", "scipy_nearest_row", SMALL), _table("faiss", "faiss_nearest_row")),
    ),
    Race(
        "predict, file to file",
        _ours("label_file"),
        _sizes((500_000, 8), _GENES),
        (_table(_SKLEARN, "sklearn_label_file"),),
        checks.in_files("cluster", checks.same_partition),
    ),
    _of_customers("who moved", _ours("moves"), _RESULTS),
    _of_customers("report", _ours("report", suffix=".html"), _RESULTS),
    _of_customers("report as a workbook", _ours("report", suffix=".xlsx"), _RESULTS),
    *(
        _of_customers(
            f"export {name}",
            _ours("export", suffix=suffix),
            _RESULTS,
            (_table("polars", "polars_export", suffix=suffix),),
            _SAME_CELLS,
        )
        for name, suffix in (("CSV", ".csv"), ("Parquet", ".parquet"))
    ),
    _of_customers(
        "export workbook",
        _ours("export", suffix=".xlsx"),
        _WORKBOOKS,
        (_table("jetxl", "jetxl"),),
        _SAME_CELLS,
    ),
    _of_customers("export centers", _ours("centers"), _RESULTS),
    _of_customers("copy as SQL", _ours("sql"), _RESULTS),
    _of_customers("copy as Python", _ours("python_code"), _RESULTS),
    Race(
        "run, file to file",
        _ours("file_to_file"),
        _sizes((200_000, 8), _GENES),
        (_table(_SKLEARN, "sklearn_file_to_file"),),
        checks.in_files("cluster", checks.true_groups),
    ),
)
RACES = (*_PREPARING, *_METHODS, *_ANALYSES, *_OUTPUTS)
