import numpy as np
import polars as pl
import pytest

import clusterlab
from clusterlab.analysis.profiles.answer_shares import answer_shares


def test_shares_are_those_among_the_rows_that_answered():
    rng, side = np.random.default_rng(0), np.arange(200) % 2
    table = pl.DataFrame(
        {
            "plan": np.where(side, "gold", rng.choice(["free", "trial"], 200)),
            "app": np.where(side, "yes", "no"),
            "pet": [
                None if row % 7 == 0 else ["cat", "dog", "fish"][row % 3] for row in range(200)
            ],
        }
    )
    result = clusterlab.cluster(table, k=2)
    shares = {share.name: share for share in answer_shares(result)}
    wanted = result.to_frame().group_by("cluster").agg((pl.col("pet") == "cat").mean())
    assert shares["pet = cat"].means == pytest.approx(wanted.sort("cluster")["pet"].to_numpy())
    assert set(list(shares)[:2]) == {"plan = gold", "app = yes"}
    assert shares["app = yes"].telling == pytest.approx(1)
    assert "app = no" not in shares
