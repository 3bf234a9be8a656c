import errno
import os
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """The small files with known answers. A copy, since dialogs offer to save beside them."""
    return shutil.copytree(Path(__file__).parent / "data", tmp_path_factory.mktemp("copy") / "data")


@pytest.fixture
def held_open():
    """Holds a file as Excel does. Other systems have no such lock, so there it is staged."""

    @contextmanager
    def held_open(path):
        def refusing(move):
            def staged(source, target):
                if os.path.realpath(target) == os.path.realpath(path):
                    raise OSError(errno.EBUSY, os.strerror(errno.EBUSY))
                move(source, target)

            return staged

        with path.open("rb"), pytest.MonkeyPatch.context() as patch:
            if sys.platform != "win32":
                patch.setattr(os, "rename", refusing(os.rename))
                patch.setattr(os, "replace", refusing(os.replace))
            yield

    return held_open
