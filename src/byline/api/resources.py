"""The settings, library and models that every part of the facade shares."""

from typing import Self

from byline.core.lazy import Lazy
from byline.core.progress import Progress, relayed, silent
from byline.library import Library
from byline.models import Model, Request, open_embedder, open_model
from byline.settings import load_settings, settings_for
from byline.sources import FilePath


class Resources:
    def __init__(
        self,
        home: FilePath | None = None,
        *,
        cache: FilePath | None = None,
        model: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        context: int | None = None,
        timeout: float | None = None,
        concurrency: int | None = None,
        progress: Progress = silent,
        isolated: bool = False,
    ) -> None:
        self.settings = load_settings(
            home=home,
            cache=cache,
            model=model,
            base_url=base_url,
            api_key=api_key,
            context=context,
            timeout=timeout,
            concurrency=concurrency,
        )
        self._progress = relayed(progress)
        self._library = Lazy(lambda: Library(self.settings.home / "library.sqlite"))
        self._model: Lazy[Model] = Lazy(lambda: open_model(self.settings, self._progress, isolated))
        self._embedder = Lazy(lambda: open_embedder(settings_for("embedder", self.settings)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def concurrency(self) -> int:
        """How many jobs are worth having under way at once."""
        return self.settings.concurrency or self._model().concurrency

    def warm(self) -> None:
        """Load the embedded model now, so that the first draft does not wait for it."""
        if not self.settings.base_url:
            self._model().complete(Request([{"role": "user", "content": "Hello"}], 1))

    def close(self) -> None:
        self._model.close()
        self._embedder.close()
        self._library.close()
