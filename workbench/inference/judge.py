"""Whether one statement follows from, or contradicts, another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import msgspec
import numpy as np
from safetensors.numpy import load_file

from workbench.errors import BadReply, ModelUnavailable
from workbench.inference.downloads import JUDGE
from workbench.inference.language import is_english
from workbench.inference.network import Floats, Mask, Network
from workbench.inference.prompts import prompt
from workbench.paths import RESOURCES
from workbench.task import Task
from workbench.text import canonical

if TYPE_CHECKING:
    from workbench.inference.writer import Writer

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
        english = [pair for pair in dict.fromkeys(pairs) if is_english(*pair)]
        rows = self._network.run(english, _probabilities, task).tolist() if english else []
        verdicts = {pair: Verdict(*row[:2]) for pair, row in zip(english, rows, strict=True)}
        return [verdicts.get(pair) for pair in pairs]


class _Reply(msgspec.Struct):
    verdict: Literal["follows", "contradicts", "neither"]


class OllamaJudge:
    def __init__(self, model: Writer) -> None:
        self.name = model.name
        self.capable = model.profile.capable
        self._model = model

    def weigh(self, pairs: Sequence[Pair], task: Task) -> list[Verdict | None]:
        verdicts = {
            pair: self._ask(pair, task)
            for pair in dict.fromkeys(pairs)
            if self.capable or is_english(*pair)
        }
        return [verdicts.get(pair) for pair in pairs]

    def _ask(self, pair: Pair, task: Task) -> Verdict | None:
        messages = prompt("judge", premise=canonical(pair[0]), claim=canonical(pair[1]))
        try:
            verdict = self._model.ask(messages, _Reply, task, tokens=24).verdict
        except BadReply as error:
            task.note(f"A statement was not checked. {error}")
            return None
        return Verdict(float(verdict == "contradicts"), float(verdict == "follows"))


class Relay:
    """A judge that hands text in other languages to a second one."""

    def __init__(self, first: Judge, second: Callable[[Task], Judge]) -> None:
        self.name = first.name
        self._first, self._second = first, second

    def weigh(self, pairs: Sequence[Pair], task: Task) -> list[Verdict | None]:
        verdicts = dict(zip(pairs, self._first.weigh(pairs, task), strict=True))
        if rest := [pair for pair in verdicts if not verdicts[pair] and not is_english(*pair)]:
            try:
                verdicts.update(zip(rest, self._second(task).weigh(rest, task), strict=True))
            except ModelUnavailable as error:
                task.note(f"Text that is not in English was not checked. {error}")
        return [verdicts[pair] for pair in pairs]


def _probabilities(logits: Floats, mask: Mask) -> Floats:
    odds = np.exp(logits)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
