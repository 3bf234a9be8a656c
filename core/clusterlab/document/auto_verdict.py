"""What Auto said of the answer that was adopted."""

from dataclasses import dataclass

from clusterlab.base.parameters import Settings
from clusterlab.features.preparation import Preparation


@dataclass(frozen=True)
class AutoVerdict:
    headline: str
    """Such as "4 clear groups". Empty for a runner-up, which is not judged."""
    grounds: str
    preparation: Preparation
    algorithm: str
    settings: Settings

    @property
    def recipe(self) -> object:
        """What it is about, as a document gives it."""
        return self.preparation, self.algorithm, self.settings
