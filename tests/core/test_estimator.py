import joblib
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS


@pytest.mark.parametrize("algorithm", ["kmeans", "gmm", "hierarchical", "kmedoids"])
def test_the_estimator_keeps_scikit_learns_conventions(algorithm):
    check_estimator(clusterlab.Clusterer(algorithm, n_clusters=3, random_state=0), on_skip=None)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_fitted_estimator_can_be_stored(algorithm, tmp_path):
    joblib.dump(clusterlab.Clusterer(algorithm).fit(load_iris().data), tmp_path / "fitted")
    assert (tmp_path / "fitted").stat().st_size


def test_the_estimator_is_the_python_call():
    points = load_iris().data
    options = {"metric": "manhattan", "scale": "none"}
    estimator = clusterlab.Clusterer("hierarchical", 4, options={"linkage": "average"}, **options)
    pipeline = clone(make_pipeline(StandardScaler(), estimator))
    scaled = StandardScaler().fit_transform(points)
    wanted = clusterlab.cluster(scaled, "hierarchical", k=4, linkage="average", **options).labels
    assert (pipeline.fit_predict(points) == wanted).all()
    assert (pipeline.predict(points) == wanted).all()


def test_a_frames_columns_keep_their_names():
    places = pd.DataFrame({"lon": [179.5, -179.5, 100, 101], "lat": [1.0, 2, 3, 4]})
    estimator = clusterlab.Clusterer("kmedoids", 2, metric="haversine").fit(places)
    assert estimator.labels_[0] == estimator.labels_[1] != estimator.labels_[2]
    assert (estimator.predict(places) == estimator.labels_).all()
