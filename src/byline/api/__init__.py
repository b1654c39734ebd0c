"""The one door to everything that Byline does. Each part of it is in a file of its own."""

from functools import cached_property
from typing import TYPE_CHECKING

from byline.api.doctor import Doctor

if TYPE_CHECKING:
    from byline.evaluation import Bench


class Byline(Doctor):
    """A library and a model, each opened when it is first needed. Threads may share one.

    A setting that is not given comes from the environment, and then from `byline.toml`.
    """

    @cached_property
    def bench(self) -> "Bench":
        """LaMP, PSW and UP-0, on this model. They neither read the library nor write to it."""
        from byline.evaluation import Bench

        return Bench(self.settings, self._model, self._progress)
