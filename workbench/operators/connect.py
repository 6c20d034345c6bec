"""A typed relation between a concept and another that its chunks name."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import msgspec

from workbench.inference.prompts import numbered
from workbench.memory.curation import new_relation
from workbench.memory.edits import expect
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Concept, Relation, RelationType
from workbench.memory.store import Store
from workbench.operators.context import Context
from workbench.operators.judging import checks
from workbench.operators.names import occurrences
from workbench.operators.operator import Opportunity, Scope
from workbench.operators.retrieve import Catalogue
from workbench.search.words import STOP_WORDS
from workbench.text import canonical, digest, word_count

# A verb in the third person, perhaps negated or with a preposition; or "is a kind of" and the like.
_VERB = re.compile(
    r"(?:(?:is|are)(?: not)?(?: an?| the)?(?: \w+){1,3} (?:of|on|in|by|to|for|from|with)"
    r"|(?:does not \w+|\w{2,}[^\Wsui]s)(?: on| to| from| with)?)(?= (?:the |an? )?$)"
)
_CAUSAL = re.compile(r"caus|increas|decreas|reduc|improv|lead|prevent|control|inhibit|induc|affect")
_PROCEDURAL = re.compile(r"us|appl|comput|updat|follow|preced")
_OPENING = "(?:The |An? |D(?:er|ie|as) |L[ae]s? |El )?"
# What removes "selection noise" does not remove selection.
_PHRASE_END = rf"(?![ -](?!(?:{'|'.join(sorted(STOP_WORDS))}|\w+ly)\b)[a-z])"
_ARTICLE = re.compile(r" (?:the|an?)$")
_NEW_CLAUSE = re.compile(r"[,;.]|\b(?:and|but|or|while)$")
_MOST_CITED = 3
_LABEL_WORDS = 6


class Worded(msgspec.Struct):
    sentence: str  # Asked for a subject and a label apart, a model often turns the relation round.
    type: RelationType


def relate(
    context: Context, home: Concept, other: Concept, texts: Sequence[str], *, write: bool
) -> tuple[Relation, Check]:
    """`texts` are chunks of `home` that name `other`. Their own verb is better than a writer's."""
    for subject, object, between in _spans_between(home, other, texts):
        if verb := _VERB.match(between):
            relation = _relation(subject, verb[0], object, _type(verb[0]))
            return relation, Check("In the words of its chunk", True, relation.id)
    if write and context.writer.profile.large:
        values = {"first": home.name, "second": other.name, "chunks": numbered(texts)}
        reply = context.ask("connect", values, Worded, tokens=100)
        for subject, object, between in _spans_between(home, other, [reply.sentence]):
            label = _ARTICLE.sub("", canonical(between))
            if 0 < word_count(label) <= _LABEL_WORDS and not _NEW_CLAUSE.search(label):
                # Only the person, or `abstract`, changes the hierarchy, which must stay acyclic.
                type = "semantic" if reply.type == "hierarchical" else reply.type
                relation = _relation(subject, label, object, type)
                claim = f"{subject.name} {label} {object.name}."
                return relation, checks.supported(context, claim, texts, relation.id)
    relation = _relation(home, "refers to", other, "semantic")
    return relation, Check(f"Its chunk names {other.name}", True, relation.id)


def are_related(store: Store, one: Concept, other: Concept) -> bool:
    return (
        one.id in (other.id, other.parent_id)
        or one.parent_id == other.id
        or any(
            store.records.count(Relation, subject_id=a.id, object_id=b.id)
            for a, b in ((one, other), (other, one))
        )
    )


def mark_of(one: Concept, other: Concept) -> str:
    return digest("connect", *sorted((one.name, other.name)))


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    catalogue = Catalogue(context.store)
    citing: dict[tuple[str, str], list[Chunk]] = {}
    for chunk in scope.chunks(context.store):
        context.task.check()
        for id in catalogue.mentions(chunk.text) if chunk.is_claim else ():
            citing.setdefault((chunk.concept_id, id), []).append(chunk)
    write = bool(context.models.settings.model)
    for ids, chunks in sorted(citing.items(), key=lambda item: -len(item[1])):
        home, other = map(catalogue.get, ids)
        if not are_related(context.store, home, other):
            cited = chunks[:_MOST_CITED]
            propose = partial(_proposal, context, home, other, cited, write)
            yield Opportunity(mark_of(home, other), 0.2 + 0.1 * len(cited), propose, int(write))


def _proposal(
    context: Context, home: Concept, other: Concept, chunks: list[Chunk], write: bool
) -> Iterator[Proposal]:
    relation, check = relate(context, home, other, [chunk.text for chunk in chunks], write=write)
    seen = (expect(chunk, "text") for chunk in chunks)
    edits = (*seen, *new_relation(relation, (chunk.id for chunk in chunks)))
    yield Proposal(
        operator="connect",
        reason=f"{home.name} speaks of {other.name}.",
        options=(Option("Relate them", edits, (check,)),),
        concept=home.name,
    )


def _spans_between(
    home: Concept, other: Concept, texts: Sequence[str]
) -> Iterator[tuple[Concept, Concept, str]]:
    """Where a text opens with one of the concepts, the words that lead from it to the other."""
    for text, (subject, object) in product(texts, ((home, other), (other, home))):
        firsts, seconds = (
            [found for name in (c.name, *c.aliases) for found in occurrences(name, text)]
            for c in (subject, object)
        )
        for first, second in product(map(re.escape, firsts), map(re.escape, seconds)):
            pattern = rf"{_OPENING}{first}(?![a-z]) ?(.+?)(?<![a-z]){second}{_PHRASE_END}"
            if between := re.match(pattern, text):
                yield subject, object, between[1]


def _relation(subject: Concept, label: str, object: Concept, type: RelationType) -> Relation:
    return Relation(subject_id=subject.id, object_id=object.id, type=type, label=label)


def _type(verb: str) -> RelationType:
    if _CAUSAL.search(verb):
        return "causal"
    return "procedural" if _PROCEDURAL.match(verb) else "semantic"
