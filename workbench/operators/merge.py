"""One concept from two that are the same, by their names or their chunks. It needs no writer."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Concept
from workbench.memory.store import Store
from workbench.operators import builders, signals
from workbench.operators.context import Context
from workbench.operators.judging.redundancy import NEAR, Near, Redundancy, redundancies
from workbench.operators.names import name_key, name_tokens, occurrences
from workbench.operators.operator import Opportunity, Scope
from workbench.operators.signals import Topic
from workbench.search.space import Space
from workbench.search.words import STOP_WORDS, vocabulary
from workbench.text import counted

_SAME_SUBJECT = 0.45  # The cosine of two centres from which their chunks are compared.
_RELATED = 0.3  # Below this, an abbreviation stands for something else.
_SIMILAR_NAMES, _SAME_NAMES = 0.6, 0.9
_MOST_COMPARED = 30
_LABEL = re.compile(r".|[ivx]+|.*\d.*")  # A symbol, a letter, a numeral or a number.


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    store = context.store
    inside = {concept.id for concept in scope.concepts(store)}
    claims = (chunk for chunk in Scope().chunks(store) if chunk.is_claim)
    topics = {topic.concept.id: topic for topic in signals.topics(context, scope, claims)}
    nothing = np.empty((0, context.index.embedder.size), np.float32)
    concepts = Scope().concepts(store)
    for concept in concepts:
        topics.setdefault(concept.id, Topic(concept, [], nothing))
    pairs = dict.fromkeys((*_alike_in_name(concepts), *_alike_in_content(topics, inside)))
    for ids in pairs:
        one, other = sorted((topics[id] for id in ids), key=_precedence)
        if ids & inside and _labels(one.concept.name) == _labels(other.concept.name):
            # Not their chunks: a rejected merge should not return as the concepts grow.
            names = signals.mark("merge", one.concept.name, other.concept.name)
            look = signals.mark(names, *(chunk.text for chunk in (*one.chunks, *other.chunks)))
            yield Opportunity(look, 0.8, partial(_propose, context, one, other, names), 0)


def _propose(context: Context, larger: Topic, smaller: Topic, mark: str) -> Iterator[Proposal]:
    store = context.store
    folds = _folds(context, larger, smaller)
    reason = _likeness(context, larger, smaller, folds)
    if not reason or _were_parted(store, larger, smaller):
        return
    said = " ".join(
        chunk.text for topic in (larger, smaller) for chunk in topic.typical(_MOST_COMPARED)
    )
    one, other = sorted(
        (larger.concept, smaller.concept), key=lambda c: -len(occurrences(c.name, said))
    )
    folding = [edit for fold in folds for edit in builders.prune([fold.spare], fold.cover)]
    checks = (Check(reason, True), *(fold.check for fold in folds))
    options = tuple(
        Option(f"Keep the name {a.name}", (*folding, *builders.merge(store, a, [b])), checks)
        for a, b in ((one, other), (other, one))
    )
    yield Proposal(
        operator="merge",
        reason=f"{other.name} and {one.name} seem to be one concept.",
        options=options,
        concept=one.name,
        marks=((mark, ""),),
        value=0.8,
    )


def _likeness(context: Context, larger: Topic, smaller: Topic, folds: Sequence[Redundancy]) -> str:
    """Why the two are the same, if they are."""
    one, other = larger.concept, smaller.concept
    if _spellings(one) & _spellings(other):
        return "Their names or aliases differ only in spelling"
    related = not smaller.chunks or larger.centre @ smaller.centre >= _RELATED
    if related and (_initials(one) & _unexplained(other) or _initials(other) & _unexplained(one)):
        return "One name abbreviates the other"
    if one.id == other.parent_id or other.id == one.parent_id:
        return ""
    first, second = context.index.embed([one.name, other.name], context.task)
    if related and first @ second >= _SAME_NAMES and _words(one) == _words(other):
        return "Their names have the same words"
    least, share = (1, 1 / 2) if first @ second >= _SIMILAR_NAMES else (2, 3 / 4)
    if len(folds) >= max(least, share * min(len(smaller.chunks), _MOST_COMPARED)):
        return f"They have {counted(len(folds), 'statement')} in common"
    return ""


def _folds(context: Context, larger: Topic, smaller: Topic) -> list[Redundancy]:
    """The chunks that would be said twice, with none both removed and relied on."""
    if not smaller.chunks:
        return []
    hits = Space(larger.vectors).nearest(smaller.vectors, 1)
    pairs = [
        Near(larger.chunks[row], chunk, cosine)
        for chunk, ((row, cosine),) in zip(smaller.chunks, hits, strict=True)
        if cosine >= NEAR
    ]
    pairs = sorted(pairs, key=lambda pair: -pair.cosine)[:_MOST_COMPARED]
    folds: list[Redundancy] = []
    for fold in redundancies(context, pairs):
        if not any(f.spare in fold[:2] or f.cover == fold.spare for f in folds):
            folds.append(fold)
    return folds


def _were_parted(store: Store, one: Topic, other: Topic) -> bool:
    """Merging what a split has separated would go round in circles."""
    origins = {signals.origin(store, t.concept, t.typical(_MOST_COMPARED)) for t in (one, other)}
    return len(origins) == 1


def _alike_in_name(concepts: Sequence[Concept]) -> Iterator[frozenset[str]]:
    spelt = defaultdict(list)
    for concept in concepts:
        for spelling in {*_spellings(concept), _words(concept)} - {""}:
            spelt[spelling].append(concept.id)
    for ids in spelt.values():
        yield from map(frozenset, combinations(ids, 2))
    for concept in concepts:
        short = (id for initials in _initials(concept) for id in spelt.get(initials, ()))
        yield from (frozenset((concept.id, id)) for id in short if id != concept.id)


def _alike_in_content(topics: dict[str, Topic], inside: set[str]) -> Iterator[frozenset[str]]:
    filled = [topic for topic in topics.values() if topic.chunks]
    own = [row for row, topic in enumerate(filled) if topic.concept.id in inside]
    centres = np.array([topic.centre for topic in filled])
    for row, hits in zip(own, Space(centres).nearest(centres[own], 4), strict=True):
        for other, cosine in hits:
            if other != row and cosine >= _SAME_SUBJECT:
                yield frozenset((filled[row].concept.id, filled[other].concept.id))


def _precedence(topic: Topic) -> tuple[int, int, str]:
    return -len(topic.chunks), -len(topic.concept.name), topic.concept.name


def _labels(name: str) -> list[str]:
    """What tells variants apart, however alike they are otherwise: L1 is not L2."""
    return [word for word in name_tokens(name) if _LABEL.fullmatch(word) and word not in "()'’."]


def _spellings(concept: Concept) -> set[str]:
    return {name_key(name) for name in (concept.name, *concept.aliases)} - {""}


def _words(concept: Concept) -> str:
    """The same for "Matrix update" and "Updating the matrix"."""
    return " ".join(sorted(vocabulary(concept.name)))


def _unexplained(concept: Concept) -> set[str]:
    """The ES of Evolution Strategies is taken: it does not also stand for "Error signal"."""
    return _spellings(concept) - _initials(concept)


def _initials(concept: Concept) -> set[str]:
    """A word that is an abbreviation already stays whole: "Natural ES" gives "nes"."""
    names = (re.findall(r"\w+", name) for name in (concept.name, *concept.aliases))
    kept = ([word for word in words if word not in STOP_WORDS] for words in names)
    return {
        "".join(word if word.isupper() else word[0] for word in words).casefold()
        for words in kept
        if len(words) > 1
    }
