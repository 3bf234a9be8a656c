import numpy as np
import pytest
from picture_samples import quarters
from PIL import Image
from sklearn.datasets import load_sample_image

from clusterlab.analysis.auto.recommendation import recommend
from clusterlab.document.document import Document
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.sources import as_table


def answer(source):
    document = Document.of_table(as_table(source, AUTOMATIC))
    advice = recommend(document.request())
    return advice, document.following(advice, advice.best).run()


@pytest.fixture(scope="module")
def pagoda():
    return load_sample_image("china.jpg")


def test_a_photograph_gets_a_palette(pagoda, tmp_path):
    Image.fromarray(pagoda).save(path := tmp_path / "photo.png")
    advice, result = answer(path)
    assert (result.algorithm.name, result.clusters, result.noise) == ("kmeans", 8, 0)
    assert advice.headline.startswith("8 segments")


def test_flat_colors_are_counted(tmp_path):
    Image.fromarray(quarters(60, 80).astype(np.uint8)).save(path := tmp_path / "flat.png")
    advice, result = answer(path)
    assert (advice.headline, result.clusters) == ("4 clear groups", 4)


def test_the_headline_counts_the_clusters_of_all_rows_and_not_of_a_sample(pagoda):
    advice, result = answer(pagoda.reshape(-1, 3)[::7].astype(float))
    assert advice.best.clusters == result.clusters
