"""What a model or an agent may ask for. A proposal never changes once it is queued."""

from typing import NamedTuple

import msgspec

from workbench.memory.edits import Edit
from workbench.memory.records import Span, Statement


class Check(msgspec.Struct, frozen=True):
    text: str
    passed: bool | None  # None: it could not be checked.
    about: str = ""  # The record that it concerns.


class Option(msgspec.Struct, frozen=True):
    """One way to carry out a proposal."""

    label: str
    edits: tuple[Edit, ...]
    checks: tuple[Check, ...] = ()


class Proposal(msgspec.Struct, frozen=True, kw_only=True):
    """Self-contained: it creates whatever pending record it needs, so none waits for another."""

    operator: str
    reason: str
    options: tuple[Option, ...]  # The first is the default.
    concept: str = ""  # The name that it is filed under.
    source_id: str | None = None
    author: str = ""  # The model or agent.
    pair: tuple[Statement, Statement] | None = None  # A conflict, or a suspected duplicate.
    is_conflict: bool = False
    on_reject: tuple[Edit, ...] = ()  # Keeps what a rejection must not lose.
    # Hashes of what is offered, each with the record it concerns (or ""), to never repeat it.
    marks: tuple[tuple[str, str], ...] = ()
    carries: tuple[str, ...] = ()  # The marks of other proposals' statements that it would store.
    value: float = 0  # Higher comes first.
    calls: tuple[int, ...] = ()


class Line(NamedTuple):
    """One row of a diff."""

    id: str  # Of the record: what `Choice.skip` and `Choice.texts` refer to.
    label: str
    before: str | None
    after: str | None
    editable: bool = False
    spans: tuple[Span, ...] = ()
    premises: tuple[str, ...] = ()  # The texts of the chunks behind it.
    follows: bool = False  # A consequence of the other lines, which cannot be left out.
    details: tuple[str, ...] = ()  # What a new record brings besides its wording.


class Choice(msgspec.Struct, frozen=True):
    """How a person wants a proposal applied."""

    id: int
    option: int = 0
    skip: frozenset[str] = frozenset()  # Records to leave out.
    texts: dict[str, str] = {}  # Their own wording, by record.
