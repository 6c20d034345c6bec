"""What the operators that write new text share: the question, and the tests of its answer."""

from collections.abc import Sequence
from typing import Any

import msgspec

from workbench.errors import BadReply
from workbench.inference.language import language_name, language_of
from workbench.inference.prompts import numbered
from workbench.memory.edits import Edit
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Concept
from workbench.operators import builders, signals
from workbench.operators.context import Context
from workbench.operators.judging.compare import NEIGHBOURS, Candidate, compare
from workbench.operators.names import tidied
from workbench.operators.operator import Scope
from workbench.text import canonical, shorten, token_estimate

_SURE = 0.5
_ON_TOPIC = 0.25  # The least cosine between a derived text and one of its premises.
_ALIKE, _RESTATES = 0.85, 0.95
LONGEST_NAME = 60


class Worded(msgspec.Struct):
    sentence: str  # Empty if the model sees nothing to say.


def picked_premises(context: Context, scope: Scope, least: int) -> list[Chunk]:
    """The chunks that a person selected, if there are enough of them."""
    picked = signals.picked(context.store, scope)
    builders.require_claims(picked)
    return picked if len(picked) >= least else []


def shown(chunks: Sequence[Chunk]) -> dict[str, str]:
    """The `$statements` and `$language` of a prompt."""
    language = language_name(" ".join(chunk.text for chunk in chunks))
    return {"statements": numbered(chunk.text for chunk in chunks), "language": language}


def sentence(context: Context, prompt: str, chunks: Sequence[Chunk], **values: str) -> str:
    """The writer's one sentence about these chunks, in their language."""
    tokens = 100 + sum(token_estimate(chunk.text) for chunk in chunks)
    reply = context.ask(prompt, shown(chunks) | values, Worded, tokens=tokens)
    return in_language(context, reply.sentence, chunks)


def in_language(context: Context, text: str, chunks: Sequence[Chunk]) -> str:
    """Models drift into English. Other languages are too easily confused to be told apart here."""
    if (text := canonical(text)) and (language_of(text) == "en") != (_language(chunks) == "en"):
        raise BadReply(f"{context.writer.name} changed the language: “{shorten(text)}”")
    return text


def is_wording(text: str) -> bool:
    """Not empty, and not the debris of JSON that a small model may leave inside a string."""
    return any(map(str.isalnum, text)) and text[0] not in ":,;]}"


def as_name(context: Context, reply: str) -> str:
    name = tidied(reply)
    if not is_wording(name) or len(name) > LONGEST_NAME:
        raise BadReply(f"{context.writer.name} gave no usable name: “{shorten(reply)}”")
    return name


def novelty(context: Context, text: str, premises: Sequence[Chunk]) -> list[Check] | None:
    """How a derived text stands to the memory; None if it is off topic or known."""
    if not is_wording(text) or context.store.tree.saying(text):
        return None
    vector, *grounds = context.index.embed([text, *(p.text for p in premises)], context.task)
    if max(float(vector @ ground) for ground in grounds) < _ON_TOPIC:
        return None
    cosines = dict(context.index.nearest(vector, NEIGHBOURS))
    near = [chunk for chunk in context.store.records.many(Chunk, cosines) if chunk.is_claim]
    found = compare(context, [Candidate(c.text, text, cosines[c.id]) for c in near])
    checks = []
    for chunk, (bearing, *_) in zip(near, found, strict=True):
        # Taken singly, a premise often seems to the judge to repeat or deny its conclusion.
        cosine, is_premise = cosines[chunk.id], chunk in premises
        if cosine >= _RESTATES or (bearing == "same" and (cosine >= _ALIKE or not is_premise)):
            return None
        if bearing == "conflict" and not is_premise:
            checks.append(Check(f"May contradict “{shorten(chunk.text)}”", False))
    unchecked = any(comparison.bearing == "unchecked" for comparison in found)
    return [*checks, Check("Not yet in the memory", None if unchecked else True)]


def consistent(context: Context, text: str, premises: Sequence[Chunk]) -> Check:
    """For a text that may go beyond its premises, but not against them."""
    (verdict,) = context.weigh([(" ".join(premise.text for premise in premises), text)])
    if verdict is None:
        return Check("Not checked against its premises", None)
    if verdict.contradicts > _SURE:
        return Check("May contradict its premises", False)
    return Check("Consistent with its premises", True)


def derivation(
    operator: str,
    reason: str,
    home: Concept,
    text: str,
    premises: Sequence[Chunk],
    checks: Sequence[Check],
    value: float,
) -> Proposal:
    chunk = builders.derived(operator, home, text)
    edits = builders.derive(home, chunk, premises)
    return proposal(operator, reason, home, edits, checks, value, marks=marks_of([chunk]))


def proposal(
    operator: str,
    reason: str,
    concept: Concept,
    edits: Sequence[Edit],
    checks: Sequence[Check],
    value: float,
    **more: Any,
) -> Proposal:
    """A proposal with one option. One that failed a check comes later in the queue."""
    value /= 2 if any(check.passed is False for check in checks) else 1
    options = (Option(operator.capitalize(), tuple(edits), tuple(checks)),)
    return Proposal(
        operator=operator, reason=reason, options=options, concept=concept.name, value=value, **more
    )


def marks_of(written: Sequence[Chunk]) -> tuple[tuple[str, str], ...]:
    """With these, a rejected text does not return when other premises lead to it."""
    return tuple((signals.mark("written", chunk.text), chunk.id) for chunk in written)


def _language(chunks: Sequence[Chunk]) -> str:
    return language_of(" ".join(chunk.text for chunk in chunks))
