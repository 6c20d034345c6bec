"""A typed relation between a concept and another that its chunks name."""

from collections.abc import Iterator, Sequence
from functools import partial

import msgspec

from workbench.inference.prompts import numbered
from workbench.inference.schemas import one_of
from workbench.memory.curation import new_relation
from workbench.memory.edits import expect
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Concept, Relation, RelationType
from workbench.memory.store import Store
from workbench.operators import checks
from workbench.operators.context import Context
from workbench.operators.operator import Opportunity, Scope
from workbench.operators.retrieve import Catalogue
from workbench.text import canonical, digest

# What the judge chooses from when there is no writer that can word a label well.
_LABELS: dict[str, RelationType] = {
    "is a kind of": "semantic",
    "is part of": "semantic",
    "uses": "procedural",
    "increases": "causal",
    "reduces": "causal",
    "causes": "causal",
    "depends on": "logical",
    "differs from": "semantic",
}
_SURE = 0.8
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
    return _chosen_by_judge(context, home, other, texts)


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


def _chosen_by_judge(
    context: Context, home: Concept, other: Concept, texts: Sequence[str]
) -> tuple[Relation, Check]:
    claims = [f"{home.name} {label} {other.name}." for label in _LABELS]
    claims += [f"{other.name} {label} {home.name}." for label in _LABELS]
    verdicts = context.weigh([(" ".join(texts), claim) for claim in claims])
    scores = [verdict.entails if verdict else 0 for verdict in verdicts]
    # Between names that share words the judge accepts nearly anything, so the reverse must fail.
    margins = [score - scores[at - len(_LABELS)] for at, score in enumerate(scores)]
    best = max(range(len(claims)), key=margins.__getitem__)
    relation = Relation(subject_id=home.id, object_id=other.id, label="refers to")
    if margins[best] < _SURE:
        return relation, Check(f"Its chunk names {other.name}", True, relation.id)
    label = list(_LABELS)[best % len(_LABELS)]
    if best >= len(_LABELS):
        relation = relation.but(subject_id=other.id, object_id=home.id)
    check = Check("Supported by its evidence", True, relation.id)
    return relation.but(label=label, type=_LABELS[label]), check
