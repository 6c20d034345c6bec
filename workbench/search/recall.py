"""The chunks that bear on a query, within a token budget, as a context for any LLM."""

from collections.abc import Iterable, Iterator
from itertools import islice

import msgspec

from workbench.memory.filters import USABLE, Filter, passing
from workbench.memory.records import Chunk, Citation, Concept, Kind, Relation, Standing
from workbench.memory.stamps import stamp
from workbench.memory.store import Store
from workbench.search.hybrid import Search
from workbench.search.words import content_words
from workbench.task import UNWATCHED, Task
from workbench.text import canonical, token_estimate

_SMALLEST_LINE = 10  # tokens
_STARTS = 3  # The best hits, from whose concepts relations are followed.
_RELATIONS_PER_HOP = 6
_CHUNKS_PER_RELATION = 2


class Recalled(msgspec.Struct, frozen=True, kw_only=True):
    """A chunk with what a reader needs in order to weigh it."""

    id: str
    concept: str
    text: str
    kind: Kind = "fact"
    derived: bool = False
    standing: Standing = "unchecked"
    period: str = ""  # The dates that it holds for, in words.
    sources: tuple[str, ...] = ()  # Titles.
    date: str = ""  # When it began to hold, or else the earliest date of its sources.
    via: str = ""  # The relation that led to it.
    stamp: str = ""

    @property
    def line(self) -> str:
        """The text, with whatever keeps it from being taken for a plain, current fact."""
        doubted = self.standing in ("disputed", "unsupported")
        kind = self.kind if self.kind != "fact" else "derived" * self.derived
        labels = ", ".join(filter(None, (self.standing * doubted, kind, self.period)))
        return canonical(self.text) + (f" ({labels})" if labels else "")


class Recall(msgspec.Struct, frozen=True):
    chunks: list[Recalled]  # Best first.
    context: str
    tokens: int


def recall(
    store: Store,
    search: Search,
    query: str,
    filter: Filter = USABLE,
    *,
    hops: int = 0,
    budget: int = 1000,
    task: Task = UNWATCHED,
) -> Recall:
    """A blank query takes the chunks that pass the filter, oldest first."""
    ids = _matching(store, search, query, filter, budget // _SMALLEST_LINE, task)
    with store.file.reading():
        reached = dict(_related(store, query, filter, ids[:_STARTS], hops))
        # Related chunks follow the best hits; at the end, the budget would leave no room for them.
        front = ids[: max(_STARTS, len(ids) // 8)]
        via = {id: relation for id, relation in reached.items() if id not in front}
        found = described(store, dict.fromkeys((*front, *via, *ids)))
    kept, headings, left = [], set[str](), budget
    for chunk in found:
        chunk = msgspec.structs.replace(chunk, via=via.get(chunk.id, ""))
        new = {chunk.concept, chunk.via} - headings - {""}
        cost = sum(token_estimate(f"## {line}\n") for line in (chunk.line, *new))
        if cost <= left:
            kept.append(chunk)
            headings |= new
            left -= cost
    return Recall(kept, as_context(kept), budget - left)


def described(store: Store, ids: Iterable[str]) -> list[Recalled]:
    """Those of these chunks that exist, in order."""
    with store.file.reading():
        return [_described(store, chunk) for chunk in store.records.many(Chunk, ids)]


def as_context(chunks: Iterable[Recalled]) -> str:
    """Markdown: a list for each concept, with the relation that led to it."""
    lists: dict[str, dict[str, None]] = {}
    for chunk in chunks:
        lines = lists.setdefault(chunk.concept, {})
        lines |= dict.fromkeys(filter(None, (chunk.via, chunk.line)))
    return "\n\n".join("\n- ".join((f"## {concept}", *lines)) for concept, lines in lists.items())


def _described(store: Store, chunk: Chunk) -> Recalled:
    versions = dict.fromkeys(span.version_id for span in store.tree.spans(chunk.id))
    sources = [store.sources.of_version(id) for id in versions]
    ends = (("from", chunk.valid_from), ("until", chunk.valid_until))
    return Recalled(
        id=chunk.id,
        concept=store.records.get(Concept, chunk.concept_id).name,
        text=chunk.text,
        kind=chunk.kind,
        derived=chunk.origin == "derived",
        standing=chunk.standing,
        period=" ".join(f"{word} {date}" for word, date in ends if date),
        sources=tuple(dict.fromkeys(source.title for source in sources)),
        date=chunk.valid_from or min((s.date for s in sources if s.date), default=""),
        stamp=stamp(chunk),
    )


def _matching(
    store: Store, search: Search, query: str, filter: Filter, count: int, task: Task
) -> list[str]:
    if not query.strip():
        return list(islice(passing(store, filter), max(count, 0)))
    limit = count
    while True:  # Search knows no filter, so look further down its ranking until enough pass.
        hits = search.find(query, limit, task)
        allowed = passing(store, filter, (hit.id for hit in hits))
        if len(allowed) >= count or len(hits) < limit:
            return [hit.id for hit in hits if hit.id in allowed][:count]
        limit *= 8


def _related(
    store: Store, query: str, filter: Filter, starts: list[str], hops: int
) -> Iterator[tuple[str, str]]:
    """Ids of chunks in the concepts up to `hops` relations away, each with its relation."""
    asked = set(content_words(query))
    frontier = list(dict.fromkeys(c.concept_id for c in store.records.many(Chunk, starts)))
    visited = set(frontier)
    while frontier and (hops := hops - 1) >= 0:
        steps = {
            other: relation
            for id in frontier
            for relation in store.tree.relations(id)
            for other in {relation.subject_id, relation.object_id} - visited
        }
        frontier = list(steps)[:_RELATIONS_PER_HOP]
        visited.update(frontier)
        for id in frontier:
            cited = [c.chunk_id for c in store.records.where(Citation, relation_id=steps[id].id)]
            chunks = store.records.many(Chunk, passing(store, filter, store.tree.chunk_ids(id)))
            chunks.sort(key=lambda c: (c.id not in cited, -len(asked & {*content_words(c.text)})))
            yield from (
                (c.id, relation_wording(store, steps[id])) for c in chunks[:_CHUNKS_PER_RELATION]
            )


def relation_wording(store: Store, relation: Relation) -> str:
    subject, object = store.records.many(Concept, (relation.subject_id, relation.object_id))
    return f"{subject.name} → {relation.label} → {object.name}"
