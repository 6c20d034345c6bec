"""Whether one statement follows from, or contradicts, another."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from safetensors.numpy import load_file

from workbench.inference.downloads import JUDGE
from workbench.inference.language import language_of
from workbench.inference.network import Floats, Mask, Network
from workbench.paths import RESOURCES
from workbench.task import Task

Pair = tuple[str, str]  # A premise and a hypothesis.


class Verdict(NamedTuple):
    """Probabilities; what is left of 1 is "neither"."""

    contradicts: float
    entails: float


class Judge(Protocol):
    name: str

    def weigh(self, pairs: Sequence[Pair], task: Task) -> list[Verdict | None]:
        """None for a pair that this judge cannot check."""


class BuiltInJudge:
    name = JUDGE.repository

    def __init__(self, task: Task) -> None:
        folder = JUDGE.ensure(task)
        tensors = load_file(folder / "model.safetensors")
        weights = {name: tensor for name, tensor in tensors.items() if tensor.dtype == np.float32}
        self._network = Network(RESOURCES / "judge.onnx", folder / "tokenizer.json", 512, weights)

    def weigh(self, pairs: Sequence[Pair], task: Task) -> list[Verdict | None]:
        # In other languages it takes even opposites for the same statement.
        english = [pair for pair in dict.fromkeys(pairs) if set(map(language_of, pair)) == {"en"}]
        rows = self._network.run(english, _probabilities, task).tolist() if english else []
        verdicts = {pair: Verdict(*row[:2]) for pair, row in zip(english, rows, strict=True)}
        return [verdicts.get(pair) for pair in pairs]


def _probabilities(logits: Floats, mask: Mask) -> Floats:
    odds = np.exp(logits)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
