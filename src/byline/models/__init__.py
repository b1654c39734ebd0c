"""Language models, behind one protocol."""

from byline.core.progress import Progress, silent
from byline.models.protocol import Choice, Model, OnText, Reply, Request, together
from byline.settings import Settings

__all__ = ["DEFAULT_MODEL", "Choice", "Model", "OnText", "Reply", "Request", "open_model", "together"]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def open_model(settings: Settings, progress: Progress = silent) -> Model:
    """The server, if one is named, and otherwise the embedded engine. Neither stands in for the other."""
    if settings.base_url:
        from byline.models.server import ServerModel

        return ServerModel(settings)

    from byline.models.embedded import EmbeddedModel

    return EmbeddedModel(settings.model or DEFAULT_MODEL, settings.cache, settings.context, progress)
