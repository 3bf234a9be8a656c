import numpy as np

import clusterlab
from clusterlab.analysis.profiles.words.differences import split_difference


def test_a_split_names_the_column_that_divides_its_halves():
    points = np.random.default_rng(0).normal(size=(400, 3))
    points[200:, 0] += 60
    points[300:, 2] += 8
    result = clusterlab.cluster(points, k=2, scale="none")
    cluster = int(result.labels[-1])
    assert split_difference(result.split(cluster), cluster) == 'The halves differ most in "x2".'
