"""A typed relation between a concept and another that its chunks name."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import msgspec

from workbench.inference.prompts import numbered
from workbench.inference.schemas import one_of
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
from workbench.text import canonical, digest

# A verb in the third person, perhaps negated or with a preposition; or "is a kind of" and the like.
_VERB = re.compile(
    r"(?:(?:is|are)(?: not)?(?: an?| the)?(?: \w+){1,3} (?:of|on|in|by|to|for|from|with)"
    r"|(?:does not \w+|\w{2,}[^\Wsui]s)(?: on| to| from| with)?)(?= (?:the |an? )?$)"
)
_CAUSAL = re.compile(r"caus|increas|decreas|reduc|improv|lead|prevent|control|inhibit|induc|affect")
_PROCEDURAL = re.compile(r"us|appl|comput|updat|follow|preced")
_MOST_CITED = 3


class Worded(msgspec.Struct):
    subject: str
    label: str
    type: RelationType


def relate(
    context: Context, home: Concept, other: Concept, texts: Sequence[str], *, write: bool
) -> tuple[Relation, Check]:
    """`texts` are chunks of `home` that name `other`."""
    if write and context.writer.profile.capable:
        values = {"first": home.name, "second": other.name, "chunks": numbered(texts)}
        narrow = {"subject": one_of((home.name, other.name)), "label": {"maxLength": 40}}
        reply = context.ask("connect", values, Worded, narrow=narrow, tokens=80)
        subject, object = (other, home) if reply.subject == other.name else (home, other)
        if label := canonical(reply.label):
            # Only the person, or `abstract`, changes the hierarchy, which must stay acyclic.
            type = "semantic" if reply.type == "hierarchical" else reply.type
            relation = Relation(subject_id=subject.id, object_id=object.id, type=type, label=label)
            claim = f"{subject.name} {label} {object.name}."
            return relation, checks.supported(context, claim, texts, relation.id)
    return _read_off(home, other, texts)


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


def _read_off(home: Concept, other: Concept, texts: Sequence[str]) -> tuple[Relation, Check]:
    """The chunk's own verb where it opens with "A verb B", and otherwise only that it names B."""
    for text, (subject, object) in product(texts, ((home, other), (other, home))):
        firsts, seconds = (
            [
                found
                for name in (concept.name, *concept.aliases)
                for found in occurrences(name, text)
            ]
            for concept in (subject, object)
        )
        for first, second in product(firsts, seconds):
            between = re.match(rf"(?:The |An? )?{re.escape(first)} (.+? ){re.escape(second)}", text)
            if between and (verb := _VERB.match(between[1])):
                relation = Relation(
                    subject_id=subject.id, object_id=object.id, type=_type(verb[0]), label=verb[0]
                )
                return relation, Check("In the words of its chunk", True, relation.id)
    relation = Relation(subject_id=home.id, object_id=other.id, label="refers to")
    return relation, Check(f"Its chunk names {other.name}", True, relation.id)


def _type(verb: str) -> RelationType:
    if _CAUSAL.search(verb):
        return "causal"
    return "procedural" if _PROCEDURAL.match(verb) else "semantic"
