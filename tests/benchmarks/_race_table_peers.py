"""The peers' side of all that comes before and after a clustering."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from _race_inputs import GROUPS, Case, Job


def polars_open(case: Case, suffix: str) -> Job:
    path = case.file(suffix)
    read = {
        ".csv": lambda: pl.read_csv(path, try_parse_dates=True),
        ".xlsx": lambda: pl.read_excel(path),
        ".parquet": lambda: pl.read_parquet(path),
    }
    return Job(read[suffix], lambda table: table["Score 1"].to_numpy())


def polars_prepare(case: Case) -> Job:
    table, numbers = case.table.drop("Customer", "Joined"), pl.selectors.numeric()

    def work() -> np.ndarray:
        filled = table.with_columns(numbers.fill_null(numbers.median()))
        scaled = filled.with_columns((numbers - numbers.mean()) / numbers.std(ddof=0))
        return scaled.to_dummies(pl.selectors.string()).to_numpy()

    return Job(work, lambda points: points[:200])


def polars_formula(case: Case) -> Job:
    table, each = case.table, pl.col("Spend 0") / pl.col("Visits 2")
    is_kept = pl.col("Town 3").is_in(["Lyon", "Graz"]) & (pl.col("each") > 4)
    return Job(
        lambda: table.with_columns(each=each).with_columns(kept=is_kept),
        lambda after: after["each"].to_numpy(),
    )


def polars_per_customer(case: Case) -> Job:
    table, spend = case.table, pl.col("Spend 0")

    def work() -> pl.DataFrame:
        since = table["Joined"].max() - pl.col("Joined").max()
        summaries = {"since": since, "n": pl.len(), "total": spend.sum(), "mean": spend.mean()}
        return table.group_by("Customer").agg(**summaries).sort("Customer")

    return Job(work, lambda grouped: grouped["total"].to_numpy())


def sklearn_shapes(case: Case) -> Job:
    from sklearn.preprocessing import scale

    points = case.points
    return Job(lambda: scale(points, axis=1), lambda shapes: shapes[:, 0])


def sklearn_split(case: Case) -> Job:
    from sklearn.cluster import KMeans

    points = case.points
    return Job(lambda: KMeans(2, n_init=10, random_state=0).fit_predict(points))


def sklearn_pca(case: Case) -> Job:
    from sklearn.decomposition import PCA

    points = case.points
    return Job(lambda: PCA(case.components, random_state=0).fit_transform(points))


def sklearn_silhouette(case: Case) -> Job:
    from sklearn.metrics import silhouette_samples

    points, groups = case.points, case.groups
    return Job(lambda: silhouette_samples(points, groups))


def sklearn_choose_k(case: Case) -> Job:
    from sklearn import metrics
    from sklearn.cluster import KMeans

    def inertia(points: np.ndarray, k: int) -> float:
        model = KMeans(k, n_init=10, random_state=0).fit(points)
        metrics.silhouette_score(points, model.labels_, sample_size=3000, random_state=0)
        metrics.calinski_harabasz_score(points, model.labels_)
        metrics.davies_bouldin_score(points, model.labels_)
        return model.inertia_

    def work() -> float:
        points = pl.read_parquet(case.file(".parquet")).to_numpy(order="c")
        return sum(inertia(points, k) for k in range(2, 11))

    return Job(work)


def sklearn_stability(case: Case) -> Job:
    from sklearn.cluster import KMeans
    from sklearn.metrics.cluster import contingency_matrix

    points, random = case.points, np.random.default_rng(0)
    labels = KMeans(GROUPS, n_init=10, random_state=0).fit_predict(points)

    def jaccard(seed: int) -> float:
        kept = random.choice(case.rows, round(0.7 * case.rows), replace=False)
        again = KMeans(GROUPS, n_init=10, random_state=seed).fit_predict(points[kept])
        shared = contingency_matrix(labels[kept], again)
        either = shared.sum(axis=0) + shared.sum(axis=1)[:, None] - shared
        return (shared / either).max(axis=1).mean()

    return Job(lambda: np.mean([jaccard(seed) for seed in range(20)]))


def opentsne(case: Case) -> Job:
    from openTSNE import TSNE

    points = case.points
    return Job(lambda: TSNE(n_jobs=-1, random_state=0).fit(points))


def sklearn_tsne(case: Case) -> Job:
    from sklearn.manifold import TSNE

    points = case.points
    return Job(lambda: TSNE(n_jobs=-1, random_state=0).fit_transform(points))


def sklearn_outliers(case: Case) -> Job:
    from sklearn.neighbors import LocalOutlierFactor

    points = case.points
    return Job(lambda: -LocalOutlierFactor(20, n_jobs=-1).fit(points).negative_outlier_factor_)


def _by_first_rows(case: Case, rows: int) -> Any:
    from sklearn.cluster import KMeans

    start = case.points[:GROUPS]
    return KMeans(GROUPS, init=start, n_init=1, tol=0, max_iter=1000).fit(case.points[:rows])


def numpy_profiles(case: Case) -> Job:
    points, labels = case.points, _by_first_rows(case, case.rows).labels_

    def work() -> list[np.ndarray]:
        parts = [*(points[labels == cluster] for cluster in range(GROUPS)), points]
        shares = [0.05, 0.25, 0.5, 0.75, 0.95]
        return [np.vstack([np.quantile(own, shares, 0), own.mean(0), own.std(0)]) for own in parts]

    return Job(work, lambda profiles: [profile[2, 0] for profile in profiles[:GROUPS]])


def sklearn_nearest_center(case: Case) -> Job:
    model = _by_first_rows(case, case.known_rows)
    return Job(lambda: model.predict(case.points))


def _ward_of_known_rows(case: Case) -> tuple[np.ndarray, np.ndarray]:
    from fastcluster import linkage
    from scipy.cluster.hierarchy import fcluster

    known = case.points[: case.known_rows]
    return known, fcluster(linkage(known, "ward"), GROUPS, "maxclust")


def scipy_nearest_row(case: Case) -> Job:
    from scipy.spatial import KDTree

    known, labels = _ward_of_known_rows(case)
    return Job(lambda: labels[KDTree(known).query(case.points, workers=-1)[1]])


def faiss_nearest_row(case: Case) -> Job:
    from faiss import knn

    known, labels = _ward_of_known_rows(case)
    return Job(lambda: labels[knn(case.points.astype("f4"), known.astype("f4"), 1)[1][:, 0]])


def sklearn_label_file(case: Case) -> Job:
    model = _by_first_rows(case, case.known_rows)

    def write(path: Path) -> None:
        table = pl.read_csv(case.file(".csv"))
        table.with_columns(cluster=model.predict(table.to_numpy(order="c"))).write_csv(path)

    return Job.writing(case.path("_theirs.csv"), write)


def _labeled(case: Case) -> pl.DataFrame:
    return case.table.with_columns(cluster=case.groups)


def polars_export(case: Case, suffix: str) -> Job:
    table = _labeled(case)
    return Job.writing(
        case.path(f"_theirs{suffix}"), table.write_csv if suffix == ".csv" else table.write_parquet
    )


def jetxl(case: Case) -> Job:
    from jetxl import write_sheet_arrow

    table = _labeled(case)
    return Job.writing(
        case.path("_theirs.xlsx"), lambda to: write_sheet_arrow(table.to_arrow(), str(to))
    )


def sklearn_file_to_file(case: Case) -> Job:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    reduce = PCA(case.components, random_state=0)
    model = make_pipeline(StandardScaler(), reduce, KMeans(GROUPS, n_init=10, random_state=0))

    def write(path: Path) -> None:
        table = pl.read_csv(case.file(".csv"))
        table.with_columns(cluster=model.fit_predict(table.to_numpy())).write_csv(path)

    return Job.writing(case.path("_theirs.csv"), write)
