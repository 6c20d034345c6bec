"""Consolidation: observations that draw several facts together, and grow with new evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from workbench.inference.prompts import numbered, prompt
from workbench.memory.curation import support
from workbench.memory.edits import Create, Edit, expect, update
from workbench.memory.filters import Filter, passing
from workbench.memory.history import Decision
from workbench.memory.proposals import Proposal
from workbench.memory.records import Chunk, Concept, Premise, Version
from workbench.operators import builders, signals, writing
from workbench.operators.context import Context
from workbench.operators.judging import checks
from workbench.operators.operator import Opportunity
from workbench.operators.runner import Report, Runner
from workbench.search.recall import described
from workbench.search.words import vocabulary
from workbench.text import canonical, counted

OPERATOR = "consolidate"

_FACTS = Filter(kinds=("fact", "rule", "observation"), standings=("unchecked", "supported"))
_AKIN = 0.6  # cosine
# A change of mind is worded quite differently from what it replaces.
_AKIN_OVER_TIME = 0.3
_NEIGHBOURS = 12
_MOST_NEW, _MOST_PREMISES = 4, 8
_NOTE_WORDS = 300
_VALUE = 0.3


@dataclass
class Bundle:
    """Facts that belong together, and what already draws some of them together."""

    facts: list[Chunk]
    observation: Chunk | None = None


def consolidate(context: Context, budget: int | None, since: int | None = None) -> Report:
    """`since` is a change of the history: only the chunks touched after it start a bundle."""
    ids = None if since is None else context.store.history.touched_since(since)
    runner = Runner(context, OPERATOR, budget)
    try:
        return runner.run("Consolidating", _Survey(context).opportunities(ids))
    finally:
        _retire_outgrown(context, runner.report.proposals)


def again(context: Context, proposal: Proposal) -> Report:
    """Another try at one proposal."""
    store, runner = context.store, Runner(context, OPERATOR)
    usable = passing(store, _FACTS, _read_by(proposal))
    target = next(iter(_observed_by(context, proposal)), None)
    facts = [c for c in store.records.many(Chunk, usable) if c.origin != "derived"]
    if len(facts) > 1:
        runner.examine(_opportunity(context, Bundle(facts, target)))
    return runner.report


class _Survey:
    def __init__(self, context: Context) -> None:
        self._context, self._store = context, context.store
        self._taken: set[str] = set()
        self._bundles: dict[str, Bundle] = {}  # By each of their facts.
        self._observations = [
            c for c in self._store.records.where(Chunk, origin="derived") if c.kind == "observation"
        ]
        for observation in self._observations:
            self._register(Bundle(self._store.tree.premises(observation.id), observation))
        for id in self._store.queue.ids(operator=OPERATOR):
            proposal = self._store.queue.get(id)
            read = self._store.records.many(Chunk, _read_by(proposal))
            self._register(Bundle(read, next(iter(_observed_by(context, proposal)), None)))

    def opportunities(self, ids: list[str] | None) -> Iterator[Opportunity]:
        for observation in self._observations:  # One of its premises changed or went.
            premises = self._usable([p.id for p in self._store.tree.premises(observation.id)])
            if observation.flag and premises and not observation.locked:
                yield _opportunity(self._context, Bundle(premises, observation))
        for id in reversed(passing(self._store, _FACTS, ids)):
            if id not in self._bundles and id not in self._taken and (bundle := self._around(id)):
                self._taken.update(fact.id for fact in bundle.facts)
                if ids is None or not self._is_from_one_paper(bundle):
                    yield _opportunity(self._context, bundle)

    def _is_from_one_paper(self, bundle: Bundle) -> bool:
        """Its author has drawn these together already, so they need no unasked proposal."""
        ids = [{span.version_id for span in self._store.tree.spans(f.id)} for f in bundle.facts]
        shared = self._store.records.many(Version, set.intersection(*ids))
        return not bundle.observation and any(version.words > _NOTE_WORDS for version in shared)

    def _register(self, bundle: Bundle) -> None:
        self._bundles |= dict.fromkeys((fact.id for fact in bundle.facts), bundle)

    def _around(self, id: str) -> Bundle | None:
        self._context.task.check()
        group = self._usable([id])
        for fact in group:  # It grows while it is read.
            for other in self._akin(fact):
                known = self._bundles.get(other.id)
                if known and self._has_room(known, group):
                    old = self._usable([premise.id for premise in known.facts])
                    return Bundle([*old, *group], known.observation)
                if not known and other not in group and len(group) < _MOST_NEW:
                    group.append(other)
        return Bundle(group) if len(group) > 1 else None

    @staticmethod
    def _has_room(bundle: Bundle, more: Sequence[Chunk]) -> bool:
        locked = bundle.observation and bundle.observation.locked
        return not locked and len(bundle.facts) + len(more) <= _MOST_PREMISES

    def _akin(self, fact: Chunk) -> Iterator[Chunk]:
        index = self._context.index
        cosines = dict(index.nearest(index.embed([fact.text], self._context.task)[0], _NEIGHBOURS))
        when = self._date(fact)
        floor = _AKIN_OVER_TIME if when else _AKIN
        near = (id for id, cosine in cosines.items() if cosine >= floor and id != fact.id)
        for other in self._usable([id for id in near if id not in self._taken]):
            tied = other.concept_id == fact.concept_id or vocabulary(other.text) & vocabulary(
                fact.text
            )
            if cosines[other.id] >= _AKIN or (tied and self._date(other) not in ("", when)):
                yield other

    def _date(self, fact: Chunk) -> str:
        return "".join(chunk.date for chunk in described(self._store, [fact.id]))

    def _usable(self, ids: list[str]) -> list[Chunk]:
        allowed = passing(self._store, _FACTS, ids)
        chunks = self._store.records.many(Chunk, (id for id in ids if id in allowed))
        return [chunk for chunk in chunks if chunk.origin != "derived"]


def _opportunity(context: Context, bundle: Bundle) -> Opportunity:
    old = bundle.observation.text if bundle.observation else ""
    mark = signals.mark(OPERATOR, context.mission, old, *(fact.text for fact in bundle.facts))
    return Opportunity(mark, _VALUE, partial(_propose, context, bundle))


def _propose(context: Context, bundle: Bundle) -> Iterator[Proposal]:
    store, old = context.store, bundle.observation
    stored = passing(store, _FACTS, (fact.id for fact in bundle.facts))  # In the order of arrival.
    told = sorted(described(store, stored), key=lambda fact: fact.date)
    facts = store.records.many(Chunk, (fact.id for fact in told))
    dated = len({fact.date for fact in told}) > 1
    lines = [f"({_in_words(f.date)}) {f.text}" if dated and f.date else f.text for f in told]
    mission = context.mission and prompt("consolidate_mission", text=context.mission)[0]["content"]
    text = writing.sentence(context, OPERATOR, facts, statements=numbered(lines), mission=mission)
    if not text or any(chunk != old for chunk in store.tree.saying(text)):
        return
    verdicts = [checks.supported(context, text, lines)]
    home = store.records.get(Concept, (old or facts[0]).concept_id)
    if old:
        edits: list[Edit] = [expect(fact, "text", "kind") for fact in facts]
        if canonical(old.text) != text or old.flag:
            doubt = {"flag": "", "standing": "unchecked"} if old.flag else {}
            edits.append(update(old, text=text, **doubt))
        edits += support(old.id, premises=(fact.id for fact in facts))
        reason = "Its evidence has changed." if old.flag else "New evidence refines an observation."
    else:
        new = Chunk(concept_id=home.id, text=text, kind="observation", origin="derived")
        edits = builders.derive(home, new, facts)
        reason = f"{counted(len(facts), 'fact')} drawn together."
    yield writing.proposal(OPERATOR, reason, home, edits, verdicts, _VALUE)


def _retire_outgrown(context: Context, new_ids: Sequence[int]) -> None:
    """An observation that still waits gives way to the one that has its facts and more."""
    queue = context.store.queue
    covered = [set(_read_by(queue.get(id))) for id in new_ids]
    for id in set(queue.ids(operator=OPERATOR)) - set(new_ids) if covered else ():
        if any(facts.issuperset(_read_by(queue.get(id))) for facts in covered):
            queue.record([Decision(id, "pending", "superseded")])


def _links(proposal: Proposal) -> list[Premise]:
    records = (edit.record for edit in proposal.options[0].edits if isinstance(edit, Create))
    return [record for record in records if isinstance(record, Premise)]


def _read_by(proposal: Proposal) -> list[str]:
    return [link.premise_id for link in _links(proposal)]


def _observed_by(context: Context, proposal: Proposal) -> list[Chunk]:
    """The stored observation that it refines, if any."""
    return context.store.records.many(Chunk, {link.chunk_id for link in _links(proposal)})


def _in_words(when: str) -> str:
    year, *rest = map(int, when.split("-"))
    return f"{date(year, rest[0], 1):%B} {year}" if rest else when
