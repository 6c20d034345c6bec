"""The edits that each operator comes down to, whether a model proposes them or a person asks."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from workbench.errors import InvalidInput
from workbench.memory.curation import concept_named, new_chunk, new_relation
from workbench.memory.edits import Create, Edit, delete, expect, update
from workbench.memory.records import Chunk, Concept, Kind, Relation
from workbench.memory.store import Store
from workbench.text import shorten

_DERIVED_KINDS: dict[str, Kind] = {"generalize": "principle", "specialize": "rule", "infer": "fact"}


def merge(store: Store, kept: Concept, others: Sequence[Concept]) -> list[Edit]:
    """All that the others hold passes to `kept`, and their names become its aliases."""
    everyone = list({concept.id: concept for concept in (kept, *others)}.values())
    if len(everyone) < 2:
        raise InvalidInput("A merge takes at least two concepts.")
    names = dict.fromkeys(name for c in everyone for name in (*c.aliases, c.name))
    fields = {
        "aliases": tuple(name for name in names if name != kept.name),
        "tags": tuple(dict.fromkeys(tag for c in everyone for tag in c.tags)),
        "description": " ".join(dict.fromkeys(c.description for c in everyone if c.description)),
    }
    edits = [expect(other, *fields) for other in everyone[1:]]
    if above := [ancestor for ancestor in store.tree.ancestors(kept) if ancestor in everyone]:
        edits.append(update(kept, parent_id=above[-1].parent_id))  # Or it would contain itself.
    return [*edits, *(delete(other, heir=kept) for other in everyone[1:]), update(kept, **fields)]


def split(store: Store, concept: Concept, parts: Mapping[str, Sequence[Chunk]]) -> list[Edit]:
    """Move chunks into the concepts with these names, which are made beneath `concept` if new."""
    chunks = [chunk for part in parts.values() for chunk in part]
    if not parts or not all(parts.values()):
        raise InvalidInput("Every part needs at least one chunk.")
    if len({chunk.id for chunk in chunks}) < len(chunks):
        raise InvalidInput("A chunk can go into one part only.")
    if strays := [chunk for chunk in chunks if chunk.concept_id != concept.id]:
        raise InvalidInput(f"“{shorten(strays[0].text)}” is not in {shorten(concept.name)}.")
    homes = [concept_beneath(store, name, concept.id) for name in parts]
    edits: list[Edit] = []
    for home, part in zip(homes, parts.values(), strict=True):
        edits += [Create(home), *(update(chunk, concept_id=home.id) for chunk in part)]
    for one, other in pairwise(home for home in homes if home.id != concept.id):
        edits += new_relation(Relation(subject_id=one.id, object_id=other.id, label="complements"))
    return edits


def compress(chunks: Sequence[Chunk], text: str) -> list[Edit]:
    """The longest chunk is reworded, and takes over the evidence of the others."""
    if len(chunks) < 2:
        raise InvalidInput("Compressing takes at least two chunks.")
    require_claims(chunks)
    kept = max(chunks, key=lambda chunk: len(chunk.text))
    return [*(delete(c, heir=kept) for c in chunks if c.id != kept.id), update(kept, text=text)]


def prune(chunks: Iterable[Chunk], cover: Chunk | None = None) -> list[Edit]:
    """Remove chunks. Their evidence passes to the `cover` that still says the same."""
    seen = [expect(cover, "text")] if cover else []
    return [*seen, *(delete(chunk, heir=cover) for chunk in chunks)]


def derived(operator: str, home: Concept, text: str) -> Chunk:
    return Chunk(concept_id=home.id, text=text, kind=_DERIVED_KINDS[operator], origin="derived")


def derive(home: Concept, chunk: Chunk, premises: Sequence[Chunk]) -> list[Edit]:
    """Add `chunk` with its premises, and its concept if that is new."""
    require_claims(premises)
    seen = [expect(premise, "text", "kind") for premise in premises]
    return [*seen, Create(home), *new_chunk(chunk, premises=(p.id for p in premises))]


def abstract(store: Store, name: str, children: Sequence[Concept]) -> tuple[Concept, list[Edit]]:
    """A parent for `children`. A new one takes their place in the tree, if they share one."""
    if len(children) < 2:
        raise InvalidInput("An abstraction takes at least two concepts.")
    places = {child.parent_id for child in children}
    parent = concept_beneath(store, name, places.pop() if len(places) == 1 else None)
    return parent, [Create(parent), *(update(child, parent_id=parent.id) for child in children)]


def require_claims(chunks: Iterable[Chunk]) -> None:
    for chunk in chunks:
        if not chunk.is_claim:
            raise InvalidInput(f"The {chunk.kind} “{shorten(chunk.text)}” asserts nothing.")


def concept_beneath(store: Store, name: str, parent_id: str | None) -> Concept:
    """The concept with this name, wherever it is, or else a new one beneath this parent."""
    concept = concept_named(store, name)
    return concept if store.records.find(concept.id) else concept.but(parent_id=parent_id)
