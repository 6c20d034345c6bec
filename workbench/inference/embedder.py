"""Texts to unit vectors, by the built-in model or one of Ollama's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from workbench.errors import ModelUnavailable
from workbench.inference.downloads import EMBEDDER
from workbench.inference.network import Floats, Mask, Network
from workbench.task import Task

if TYPE_CHECKING:
    from workbench.inference.server import Server


class Embedder(Protocol):
    identity: str  # Vectors compare only if this is the same.
    size: int

    def embed(self, texts: Sequence[str], task: Task) -> Floats: ...


class BuiltInEmbedder:
    identity = f"{EMBEDDER.repository}@{EMBEDDER.revision}"
    size = 384

    def __init__(self, task: Task) -> None:
        folder = EMBEDDER.ensure(task)
        self._network = Network(
            folder / "onnx/model_quantized.onnx", folder / "tokenizer.json", 256
        )

    def embed(self, texts: Sequence[str], task: Task) -> Floats:
        return unit(self._network.run(texts, _pooled, task))


class OllamaEmbedder:
    def __init__(self, server: Server, name: str, task: Task) -> None:
        self._server, self._name = server, name
        model = server.show(name, task)
        self.size = int(self.embed(["size"], task).shape[1])
        self.identity = f"{name}@{model.modified}/{self.size}"

    def embed(self, texts: Sequence[str], task: Task) -> Floats:
        # A very long text is placed by its beginning, as with the built-in model.
        body = {"model": self._name, "input": list(texts), "truncate": True}
        vectors = self._server.request("/api/embed", body, task).get("embeddings") or []
        if len(vectors) != len(texts):
            raise ModelUnavailable(f"{self._name} gave no embeddings. Choose an embedding model.")
        return unit(np.array(vectors, dtype=np.float32))


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), dtype=np.float32)


def _pooled(states: Floats, mask: Mask) -> Floats:
    return np.asarray(mask[:, None, :].astype(np.float32) @ states)[:, 0]
