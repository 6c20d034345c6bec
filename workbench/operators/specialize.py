"""A principle applied to a context, which the hint or a narrower concept names."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from workbench.errors import InvalidInput
from workbench.memory.edits import Create, Update
from workbench.memory.proposals import Proposal
from workbench.memory.records import Chunk, Concept, Relation
from workbench.memory.store import Store
from workbench.operators import builders, signals, writing
from workbench.operators.context import Context
from workbench.operators.operator import Opportunity, Scope
from workbench.search.words import vocabulary
from workbench.text import shorten

_FACTS = 2  # About the context.
_PRINCIPLES = 3  # For each concept.
_VALUE = 0.3


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    store, named = context.store, context.hint
    for general in _principles(context, scope):
        if named:
            settings = [builders.concept_beneath(store, named, general.concept_id)]
        else:
            settings = _narrower(store, general.concept_id)
        for setting in settings:
            if setting.id != general.concept_id and not _is_applied(store, general, setting):
                yield _opportunity(replace(context, hint=""), general, setting)


def again(context: Context, proposal: Proposal) -> Iterator[Opportunity]:
    """Another try keeps the context, so that its hint is a wish like any other."""
    edits = proposal.options[0].edits
    general = next(edit.id for edit in edits if isinstance(edit, Update))
    setting = next(edit.record for edit in edits if isinstance(edit, Create))
    assert isinstance(setting, Concept)
    for chunk in context.store.records.many(Chunk, [general]):
        home = builders.concept_beneath(context.store, setting.name, chunk.concept_id)
        yield _opportunity(context, chunk, home)


def _principles(context: Context, scope: Scope) -> Iterator[Chunk]:
    if picked := writing.picked_premises(context, scope, 1):
        yield from picked
        return
    if len(context.hint) > writing.LONGEST_NAME:
        raise InvalidInput(f"Name the context in a few words, not “{shorten(context.hint)}”.")
    claims = filter(signals.is_sound, signals.contents(context.store, scope))
    # Given a concept and a context, any statement will do; otherwise it takes a stated principle.
    anything = bool(context.hint and scope.concept_ids)
    for topic in signals.topics(context, scope, claims):
        general = [chunk for chunk in topic.chunks if chunk.kind in ("principle", "rule")]
        yield from general[:_PRINCIPLES] or topic.typical(int(anything))


def _narrower(store: Store, concept_id: str) -> list[Concept]:
    beneath = store.records.where(Relation, object_id=concept_id, type="hierarchical")
    ids = (*store.tree.child_ids(concept_id), *(relation.subject_id for relation in beneath))
    return store.records.many(Concept, dict.fromkeys(filter(store.tree.chunk_ids, ids)))


def _is_applied(store: Store, general: Chunk, setting: Concept) -> bool:
    """Whether the setting has a chunk derived from the principle, or is where that came from."""
    ids = store.tree.chunk_ids(setting.id)
    sources = (premise.concept_id for premise in store.tree.premises(general.id))
    return setting.id in sources or any(general in store.tree.premises(id) for id in ids)


def _opportunity(context: Context, general: Chunk, setting: Concept) -> Opportunity:
    mark = signals.mark("specialize", general.text, setting.name)
    return Opportunity(mark, _VALUE, partial(_propose, context, general, setting))


def _propose(context: Context, general: Chunk, setting: Concept) -> Iterator[Proposal]:
    known = filter(signals.is_given, context.store.records.where(Chunk, concept_id=setting.id))
    facts = [c for t in signals.topics(context, Scope(), known) for c in t.typical(_FACTS)]
    described = " ".join((f"{setting.name}.", *(fact.text for fact in facts)))
    premises = [general, *facts]
    text = writing.sentence(context, "specialize", [general], rule=general.text, case=described)
    if not vocabulary(text) & vocabulary(described) - vocabulary(general.text):
        return  # It says nothing about the context.
    if (checks := writing.novelty(context, text, premises)) is not None:
        checks.append(writing.consistent(context, text, premises))
        reason = f"“{shorten(general.text)}” applied to {setting.name}."
        yield writing.derivation("specialize", reason, setting, text, premises, checks, _VALUE)
