"""Gives chunks a standing from their evidence or premises. Where it is unsure, it gives none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import msgspec

from workbench.errors import BadReply, ModelUnavailable
from workbench.inference.language import language_of
from workbench.memory.edits import Edit, expect, update
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Concept
from workbench.memory.store import Store
from workbench.operators.context import Context
from workbench.operators.judging import checks
from workbench.operators.judging.entailment import Support, sentences_of, supports, with_titles
from workbench.operators.judging.likeness import coverage
from workbench.operators.operator import Opportunity, Scope
from workbench.text import canonical, counted, digest

_SURE = 0.95
_BATCH = 64
_CARD_SIZE = 20
_ON_TOPIC = 0.3  # The share of a sharper wording's words that the chunk must have.


class Sharper(msgspec.Struct):
    statement: str


class Case(NamedTuple):
    chunk: Chunk
    quotes: tuple[str, ...]
    premises: tuple[Chunk, ...]
    grounds: tuple[str, ...]  # What the judge is shown of both.
    support: Support = Support("unchecked")
    second: Support = Support("unchecked")

    @property
    def footing(self) -> str:
        return "evidence" if self.quotes else "premises"

    @property
    def mark(self) -> str:
        return digest("verify", self.chunk.id, self.chunk.text, self.chunk.flag, *self.grounds)


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    chunks = [chunk for chunk in scope.chunks(context.store) if chunk.is_claim]
    sound: dict[str, list[Case]] = defaultdict(list)
    unchecked = 0
    for start in range(0, len(chunks), _BATCH):
        context.task.progress("Verifying", start, len(chunks))
        for case in _cases(context, chunks[start : start + _BATCH]):
            chunk, verdict = case.chunk, _verdict(case)
            unchecked += verdict is None and chunk.standing == "unchecked"
            changes = chunk.flag or chunk.standing in ("unchecked", "unsupported")
            if verdict and changes and not context.offered(case.mark):
                sound[chunk.concept_id].append(case)
            elif verdict is False and chunk.standing != "unsupported":
                write = bool(context.models.settings.model) and not chunk.locked
                yield Opportunity(case.mark, 0.7, partial(_doubt, context, case, write), int(write))
    for cases in sound.values():
        for start in range(0, len(cases), _CARD_SIZE):
            card = cases[start : start + _CARD_SIZE]
            mark = digest(*(case.mark for case in card), context.store.history.cursor())
            yield Opportunity(mark, 0.3, partial(_confirm, context, card), 0)
    if unchecked:
        context.note(
            f"Not checked: {counted(unchecked, 'chunk')} without evidence or premises, "
            "or of which the judge is unsure."
        )


def _cases(context: Context, chunks: Sequence[Chunk]) -> list[Case]:
    store, settings = context.store, context.models.settings
    cases = [_case(store, chunk) for chunk in chunks]
    judges = (settings.judge, settings.second_opinion)
    keys = {c: f"verified {digest(c.chunk.text, *c.grounds, *judges)}" for c in cases if c.grounds}
    known = store.memos.many(keys.values())
    fresh = [case for case, key in keys.items() if key not in known]
    claims = [(case.grounds, case.chunk.text) for case in fresh]
    found = zip(
        supports(context.weigh, claims), checks.second_opinions(context, claims), strict=True
    )
    complete = {}  # A judge that is missing today may be there tomorrow.
    for case, (support, second) in zip(fresh, found, strict=True):
        known[keys[case]] = msgspec.json.encode((support, second)).decode()
        if "unchecked" not in (support.outcome, second.outcome if settings.second_opinion else ""):
            complete[keys[case]] = known[keys[case]]
    store.memos.put(complete)
    decode = msgspec.json.Decoder(tuple[Support, Support]).decode
    return [Case(*c[:4], *decode(known[keys[c]])) if c in keys else c for c in cases]


def _case(store: Store, chunk: Chunk) -> Case:
    spans = store.tree.spans(chunk.id)
    quotes = tuple(" ".join(sentences_of(store.sources.quote(span))) for span in spans)
    premises = tuple(p for p in store.tree.premises(chunk.id) if p.standing != "unsupported")
    titles = dict.fromkeys(store.sources.of_version(span.version_id).title for span in spans)
    own = (*quotes, *(premise.text for premise in premises))
    return Case(chunk, quotes, premises, with_titles(own, chunk.text, titles))


def _verdict(case: Case) -> bool | None:
    """True for supported, False for doubted, and None for not checked."""
    outcome, sure = case.support.outcome, case.support.confidence >= _SURE
    if outcome == "unchecked":
        return None
    if case.second.outcome != "unchecked" and (case.second.outcome == "follows") != (
        outcome == "follows"
    ):
        return False
    if outcome == "follows" and sure:
        return True
    if case.chunk.flag:  # It waits for a second look, so the person should get one.
        return False
    # Principles and hypotheses are meant to go beyond their premises.
    bold = not case.quotes and outcome == "exceeds"
    return False if outcome != "follows" and sure and not bold else None


def _confirm(context: Context, cases: Sequence[Case]) -> Iterator[Proposal]:
    home = context.store.records.get(Concept, cases[0].chunk.concept_id)
    edits = tuple(edit for case in cases for edit in (*_seen(case), _as_supported(case.chunk)))
    verdicts = tuple(_check(context, case) for case in cases)
    yield Proposal(
        operator="verify",
        reason=f"The judge finds support for {counted(len(cases), 'chunk')} in {home.name}.",
        options=(Option("Mark as supported", edits, verdicts),),
        concept=home.name,
        marks=tuple((case.mark, case.chunk.id) for case in cases),
        value=0.3,
    )


def _doubt(context: Context, case: Case, write: bool) -> Iterator[Proposal]:
    chunk, seen, check = case.chunk, _seen(case), _check(context, case)
    flag = f"It does not follow from its {case.footing}."
    options = [
        Option(
            "Mark as unsupported",
            (*seen, update(chunk, standing="unsupported", flag=flag)),
            (Check(check.text, False, chunk.id),),
        ),
        Option("Mark as supported", (*seen, _as_supported(chunk)), (check,)),
    ]
    if case.support.outcome == "follows":  # The judge leans towards it, so the default does too.
        options.reverse()
    elif write and (text := _sharper(context, case)):
        verdict = checks.supported(context, text, case.grounds, chunk.id)
        if verdict.passed:
            reworded = _as_supported(chunk, text=text)
            options.insert(0, Option("Sharpen the wording", (*seen, reworded), (verdict,)))
    if case.quotes and not chunk.locked:
        quoted = _as_supported(chunk, text=case.quotes[0])
        options.append(Option("Use the source's words", (*seen, quoted)))
    home = context.store.records.get(Concept, chunk.concept_id)
    yield Proposal(
        operator="verify",
        reason=f"A chunk in {home.name} needs another look. {check.text}.",
        options=tuple(options),
        concept=home.name,
        value=0.7,
    )


def _sharper(context: Context, case: Case) -> str:
    claim = case.chunk.text
    values = {"grounds": " ".join(case.grounds), "claim": claim}
    try:
        text = canonical(
            context.ask("sharpen", values, Sharper, tokens=100 + len(claim) // 2).statement
        )
    except (BadReply, ModelUnavailable) as error:
        context.note(f"A doubted chunk comes without a sharper wording. {error}")
        return ""
    on_topic = max(coverage(claim, text), coverage(text, claim)) >= _ON_TOPIC
    is_new = not context.store.tree.saying(text)
    return text if on_topic and is_new and language_of(text) == language_of(claim) else ""


def _check(context: Context, case: Case) -> Check:
    return checks.support_check(context, case.support, case.second, case.chunk.id, case.footing)


def _seen(case: Case) -> tuple[Edit, ...]:
    return tuple(expect(chunk, "text") for chunk in (case.chunk, *case.premises))


def _as_supported(chunk: Chunk, **fields: str) -> Edit:
    """An open conflict outweighs evidence."""
    standing = "disputed" if chunk.standing == "disputed" else "supported"
    return update(chunk, standing=standing, flag="", **fields)
