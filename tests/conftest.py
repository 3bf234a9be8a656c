import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """The small files with known answers. A copy, since dialogs offer to save beside them."""
    return shutil.copytree(Path(__file__).parent / "data", tmp_path_factory.mktemp("copy") / "data")
