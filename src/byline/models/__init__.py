"""Language models, behind one protocol."""

from byline.core.progress import Progress, silent
from byline.models.protocol import Choice, Embedder, Model, OnText, Reply, Request, together
from byline.settings import Settings

__all__ = ["Choice", "Embedder", "Model", "OnText", "Reply", "Request", "open_embedder", "open_model", "together"]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"


def open_model(settings: Settings, progress: Progress = silent, isolated: bool = False) -> Model:
    """The server, if one is named, and otherwise the embedded engine. Neither stands in for the other."""
    if settings.base_url:
        from byline.models.connection import Connection
        from byline.models.ollama import OllamaModel, is_ollama
        from byline.models.server import ServerModel

        server = Connection(settings)
        return (OllamaModel if is_ollama(server) else ServerModel)(settings, server)

    from byline.models.embedded import EmbeddedModel
    from byline.models.isolated import IsolatedModel

    kind = IsolatedModel if isolated else EmbeddedModel
    model = kind(settings.model or DEFAULT_MODEL, settings.cache, settings.context, progress)
    model.concurrency = settings.concurrency or model.concurrency
    return model


def open_embedder(settings: Settings) -> Embedder:
    from byline.models.embedding import LocalEmbedder, ServerEmbedder

    return ServerEmbedder(settings) if settings.base_url else LocalEmbedder(settings.model or DEFAULT_EMBEDDER)
