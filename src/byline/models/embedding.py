"""Embedding models: an ONNX sentence encoder on the embedded runtime, or any model behind `/embeddings`."""

import threading
from collections.abc import Sequence

import numpy as np

from byline.core.errors import ModelError
from byline.models.protocol import Vectors
from byline.settings import Settings

_TOKENS_READ = 256
_BATCH = 64


class LocalEmbedder:
    """The mean of a text's token vectors, scaled to length 1."""

    def __init__(self, name: str) -> None:
        from tokenizers import Tokenizer, Truncation

        from byline.models.runtime import openvino
        from byline.models.weights import encoder_folder

        self.name = name
        folder = encoder_folder(name)
        try:
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._encoder = openvino.Core().compile_model(folder / "onnx" / "model.onnx", "CPU")
        except (OSError, RuntimeError, ValueError) as error:
            raise ModelError(f"The embedder {name} needs a readable tokenizer.json and onnx/model.onnx.") from error
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_TOKENS_READ)
        self._tokenizer = tokenizer.compile()
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        means = np.stack([self._mean(text) for text in texts])
        return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True), np.float32)

    def close(self) -> None:
        """It holds nothing but memory."""

    def _mean(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        with self._lock:
            tokens = self._encoder({port: feeds[port.any_name] for port in self._encoder.inputs})[0]
        return np.asarray(tokens[0].mean(axis=0))


class ServerEmbedder:
    """Vectors are left as the server gives them, since Contriever ranks by their plain dot product."""

    def __init__(self, settings: Settings) -> None:
        from byline.models.connection import Connection

        self._server = Connection(settings)
        self.name = settings.model or self._server.only_model()

    def embed(self, texts: Sequence[str]) -> Vectors:
        rows = []
        try:
            for start in range(0, len(texts), _BATCH):
                answer = self._server.post("/embeddings", {"model": self.name, "input": texts[start : start + _BATCH]})
                rows += [row["embedding"] for row in sorted(answer["data"], key=lambda row: row.get("index", 0))]
            if (vectors := np.array(rows, np.float32)).ndim == 2 and len(vectors) == len(texts):
                return vectors
        except (LookupError, TypeError, ValueError, AttributeError):
            pass
        raise ModelError(f"The server at {self._server.url} did not answer with an embedding for each text.")

    def close(self) -> None:
        self._server.close()
