"""What one job works with: the memory, the models, and the person who waits."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import msgspec

from workbench.errors import InvalidInput, ModelUnavailable, Outdated
from workbench.inference.models import Models
from workbench.inference.prompts import prompt
from workbench.inference.schemas import Schema
from workbench.memory.proposals import Proposal
from workbench.memory.records import Guidance
from workbench.memory.store import Store
from workbench.search.hybrid import Search
from workbench.task import UNWATCHED, Task

if TYPE_CHECKING:
    from workbench.inference.judge import Pair, Verdict
    from workbench.inference.writer import Call, Writer
    from workbench.search.vector_index import VectorIndex

Shape = TypeVar("Shape", bound=msgspec.Struct)


@dataclass
class Context:
    store: Store
    models: Models
    search: Search
    task: Task = UNWATCHED
    hint: str = ""  # The person's wish for another try; it goes into every prompt.
    author: str = ""  # An agent's name, if one asked for this job.
    again: bool = False  # Another try, which should not repeat the first.
    wait: bool = True  # For chunks that are not yet indexed.
    calls: list[int] = field(default_factory=list)  # The ids of this job's model calls.
    queued: list[int] = field(default_factory=list)  # The ids of its proposals.
    notes: list[str] = field(default_factory=list)

    @cached_property
    def writer(self) -> Writer:
        return self.models.writer(self.task)

    @property
    def index(self) -> VectorIndex:
        return self.search.index(self.task, wait=self.wait)

    @cached_property
    def optional_index(self) -> VectorIndex | None:
        try:
            return self.index
        except ModelUnavailable as error:
            self.note(f"Only identical statements were recognised. {error}")
            return None

    @cached_property
    def mission(self) -> str:
        return " ".join(entry.text for entry in self.store.records.where(Guidance, role="mission"))

    def branch(self) -> Context:
        """The same job with its own list of calls, for work whose calls belong together."""
        branch = copy(self)
        branch.calls = []
        return branch

    def note(self, message: str) -> None:
        """Tell the person, once."""
        if message not in self.notes:
            self.notes.append(message)
            self.task.note(message)

    def ask(
        self,
        name: str,
        values: Mapping[str, object],
        shape: type[Shape],
        *,
        narrow: Mapping[str, Schema] | None = None,
        tokens: int = 200,
        partial: Callable[[str], object] = lambda reply: None,
    ) -> Shape:
        """Put the prompt `name` to the writer, and record the call."""
        messages = prompt(name, **values)
        if self.hint:
            messages[-1]["content"] += "\n\n" + prompt("hint", hint=self.hint)[0]["content"]
        return self.writer.ask(
            messages,
            shape,
            self.task,
            narrow=narrow,
            tokens=tokens,
            temperature=0.7 if self.again else 0,
            record=self._record,
            partial=partial,
        )

    def weigh(self, pairs: Sequence[Pair]) -> list[Verdict | None]:
        """The judge's verdicts; None where it cannot check, or cannot be had."""
        try:
            return self.models.judge(self.task).weigh(pairs, self.task) if pairs else []
        except ModelUnavailable as error:
            self.note(f"Nothing was checked. {error}")
            return [None] * len(pairs)

    def offered(self, mark: str) -> bool:
        """Whether this already waits in the queue, or was rejected."""
        return not self.store.queue.fates(mark).isdisjoint(("pending", "rejected"))

    def queue(self, proposal: Proposal) -> int | None:
        """Queue a proposal, unless the memory has moved on while it was being made."""
        writer = self.writer.name if proposal.calls else ""
        author = self.author or proposal.author or writer
        try:
            self.queued.append(self.store.propose(msgspec.structs.replace(proposal, author=author)))
        except (Outdated, InvalidInput) as error:
            self.note(f"A proposal to {proposal.operator} was invalid and was left out: {error}")
            return None
        return self.queued[-1]

    def _record(self, call: Call) -> None:
        self.calls.append(self.store.queue.add_call(call))
