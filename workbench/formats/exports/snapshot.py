"""The curated knowledge that an export holds: nothing pending, and no source that is not cited."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from workbench.errors import InvalidInput
from workbench.memory.edits import R
from workbench.memory.records import (
    Block,
    Chunk,
    Citation,
    Concept,
    Conflict,
    Evidence,
    Guidance,
    Page,
    Premise,
    Relation,
    Source,
    Version,
)
from workbench.memory.sources import page_of
from workbench.memory.store import Store
from workbench.memory.tree import folded
from workbench.text import shorten

K = TypeVar("K")
T = TypeVar("T")


class Scope(NamedTuple):
    """The whole memory, unless narrowed to a concept, a tag or both."""

    concept: str | None = None  # A name or an id.
    subtree: bool = True
    tag: str | None = None


class Quote(NamedTuple):
    """What a piece of evidence says, and where."""

    source_id: str
    page: int | None
    text: str


class Snapshot:
    """Closed under references: what would lead out of the scope is cleared or left out."""

    def __init__(self, store: Store, scope: Scope) -> None:
        self._ids: set[str] = set()
        with store.file.reading():
            concepts, chunks = _in_scope(store, scope)
            self._ids.update(record.id for record in (*concepts, *chunks))
            top = (c if c.parent_id in self._ids else c.but(parent_id=None) for c in concepts)
            self.children = grouped(top, lambda concept: concept.parent_id)
            self.concepts = {concept.id: concept for _, concept in self.walk()}
            self.chunks = {chunk.id: self._detached(chunk) for chunk in chunks}
            self.relations = self._inside(store.records.where(Relation))
            self.premises = self._inside(store.records.where(Premise))
            self.citations = self._inside(store.records.where(Citation))
            self.evidence = [e for e in store.records.where(Evidence) if e.chunk_id in self._ids]
            cited = sorted({evidence.version_id for evidence in self.evidence})
            self.versions = {v.id: v for v in store.records.many(Version, cited)}
            cited = sorted({version.source_id for version in self.versions.values()})
            self.sources = {source.id: source for source in store.records.many(Source, cited)}
            self.texts = {id: store.sources.text(id) for id in self.versions}
            self.passages = {id: store.sources.passages(id) for id in self.versions}
            conflicts = store.records.where(Conflict, status="open")
            self.conflicts = self._inside(c for c in conflicts if c.first_id and c.second_id)
            whole = scope.concept is None and scope.tag is None
            self.pages = store.records.where(Page) if whole else []
            self.blocks = grouped(store.records.where(Block), lambda block: block.page_id)
            self.guidance = store.records.where(Guidance) if whole else []
        self.title = self.concepts[concepts[0].id].name if scope.concept else scope.tag or "Memory"

    def walk(self) -> Iterator[tuple[int, Concept]]:
        """The concepts in the order of the tree, each with its depth."""
        waiting = [(0, concept) for concept in reversed(self.children[None])]
        while waiting:
            depth, concept = waiting.pop()
            yield depth, concept
            waiting += [(depth + 1, child) for child in reversed(self.children[concept.id])]

    @cached_property
    def chunks_in(self) -> dict[str, list[Chunk]]:
        return grouped(self.chunks.values(), lambda chunk: chunk.concept_id)

    @cached_property
    def relations_from(self) -> dict[str, list[Relation]]:
        ordered = sorted(self.relations, key=lambda r: (r.label, self.name(r.object_id), r.type))
        return grouped(ordered, lambda relation: relation.subject_id)

    @cached_property
    def relations_to(self) -> dict[str, list[Relation]]:
        ordered = sorted(self.relations, key=lambda relation: self.name(relation.subject_id))
        return grouped(ordered, lambda relation: relation.object_id)

    @cached_property
    def premises_of(self) -> dict[str, list[Premise]]:
        return grouped(self.premises, lambda premise: premise.chunk_id)

    @cached_property
    def conflicts_of(self) -> dict[str | None, list[Conflict]]:
        found = grouped(self.conflicts, lambda conflict: conflict.first_id)
        for conflict in self.conflicts:
            found[conflict.second_id].append(conflict)
        return found

    @cached_property
    def quotes(self) -> dict[str, list[Quote]]:
        """By chunk."""
        found = defaultdict(list)
        for evidence in self.evidence:
            version = self.versions[evidence.version_id]
            text = self.texts[version.id][evidence.start : evidence.end]
            quote = Quote(version.source_id, page_of(version, evidence.start), text)
            found[evidence.chunk_id].append(quote)
        for quotes in found.values():
            quotes[:] = sorted(set(quotes), key=lambda q: (q.source_id, q.page or 0, q.text))
        return found

    def name(self, concept_id: str) -> str:
        return self.concepts[concept_id].name

    def _detached(self, chunk: Chunk) -> Chunk:
        outside = [field for field, id in chunk.references().items() if id not in self._ids]
        return chunk.but(**dict.fromkeys(outside)) if outside else chunk

    def _inside(self, records: Iterable[R]) -> list[R]:
        kept = [record for record in records if self._ids.issuperset(record.references().values())]
        self._ids.update(record.id for record in kept)
        return kept


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """A missing key gives an empty list."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _in_scope(store: Store, scope: Scope) -> tuple[list[Concept], list[Chunk]]:
    """The scope's own concept comes first."""
    concepts = store.records.where(Concept)
    if scope.concept is not None:
        top = store.tree.concept(scope.concept)
        below = set(store.tree.subtree_ids(top.id) if scope.subtree else ()) - {top.id}
        concepts = [top, *(concept for concept in concepts if concept.id in below)]
        chunks = [k for c in concepts for k in store.records.where(Chunk, concept_id=c.id)]
    else:
        chunks = store.records.where(Chunk)
    if scope.tag is None:
        return concepts, chunks

    # A chunk has the tags of its concept and of its sources.
    tagged = _tagged(concepts, scope.tag)
    for source_id in _tagged(store.sources.all(), scope.tag):
        tagged.update(evidence.chunk_id for evidence in store.sources.evidence(source_id))
    chunks = [chunk for chunk in chunks if chunk.id in tagged or chunk.concept_id in tagged]
    tagged.update(chunk.concept_id for chunk in chunks)
    if not (concepts := [concept for concept in concepts if concept.id in tagged]):
        raise InvalidInput(f"Nothing to export has the tag “{shorten(scope.tag)}”.")
    return concepts, chunks


def _tagged(records: Iterable[Concept | Source], tag: str) -> set[str]:
    wanted = folded(tag.removeprefix("#"))
    return {record.id for record in records if wanted in map(folded, record.tags)}
