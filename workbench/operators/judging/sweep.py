"""Compares stored chunks with their nearest, and remembers the results in the memory's memos."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec

from workbench.inference.language import is_english
from workbench.memory.records import Chunk
from workbench.operators.context import Context
from workbench.operators.judging.compare import NEIGHBOURS, Candidate, Comparison, compare
from workbench.operators.operator import Scope
from workbench.search.space import Space
from workbench.text import digest

_ROUND = 10_000  # Chunks whose pairs are ranked together. More would delay the first result.
_SWEPT = "swept"
_BATCH = 64
_SPARE = 2  # Nearest beyond NEIGHBOURS, for the chunk itself and for a gap or an analogy.


class Finding(NamedTuple):
    old: Chunk
    new: Chunk
    cosine: float
    comparison: Comparison


class _Near(NamedTuple):
    id: str
    text_digest: str
    cosine: float


class _Search:
    def __init__(self, context: Context) -> None:
        self._context = context

    def around(
        self, chunks: list[Chunk], others: dict[str, Chunk]
    ) -> Iterator[tuple[Chunk, list[_Near]]]:
        """Adds the chunks that it finds to `others`."""
        if not chunks:
            return
        context = self._context
        context.task.progress("Finding neighbours")
        ids, space = self._everything
        queries = context.index.embed([chunk.text for chunk in chunks], context.task)
        rows = list(space.nearest(queries, NEIGHBOURS + _SPARE))
        others |= _claims(context, [ids[row] for hits in rows for row, _ in hits])
        for chunk, hits in zip(chunks, rows, strict=True):
            found = ((others.get(ids[row]), cosine) for row, cosine in hits if ids[row] != chunk.id)
            near = [_Near(c.id, digest(c.text), round(cosine, 4)) for c, cosine in found if c]
            yield chunk, near[:NEIGHBOURS]

    @cached_property
    def _everything(self) -> tuple[list[str], Space]:
        ids, vectors = self._context.index.vectors()
        return ids, Space(vectors)


def findings(context: Context, scope: Scope) -> Iterator[Finding]:
    """Every pair of neighbours that is not just different, the nearest first."""
    chunks = [chunk for chunk in scope.chunks(context.store) if chunk.is_claim]
    cursor, settled = context.store.history.cursor(), _settled(context, scope, chunks)
    search, seen = _Search(context), set[tuple[Chunk, Chunk]]()
    for start in range(0, len(chunks), _ROUND):
        near = _near_pairs(context, search, chunks[start : start + _ROUND], settled)
        pairs = sorted(near.keys() - seen, key=lambda p: (-near[p], p[0].text, p[1].text))
        seen.update(pairs)
        for at in range(0, len(pairs), _BATCH):
            context.task.progress("Comparing chunks", at, len(pairs))
            batch = pairs[at : at + _BATCH]
            candidates = [Candidate(old.text, new.text, near[old, new]) for old, new in batch]
            for pair, comparison in zip(batch, _compared(context, candidates), strict=True):
                if comparison.bearing != "different":
                    yield Finding(*pair, near[pair], comparison)
    if scope.is_whole:
        context.store.memos.put({_SWEPT: str(cursor)})


def _settled(context: Context, scope: Scope, chunks: list[Chunk]) -> set[str]:
    """Those whose neighbours need no new search, because every newcomer will seek its own."""
    swept = context.store.memos.get(_SWEPT)
    if swept is None or not scope.is_whole:
        return set()
    return {chunk.id for chunk in chunks}.difference(
        context.store.history.touched_since(int(swept))
    )


def _compared(context: Context, candidates: list[Candidate]) -> list[Comparison]:
    settings, memos = context.models.settings, context.store.memos
    judges = (settings.judge, settings.second_opinion, settings.embedder)
    keys = {c: f"compared {digest(c.old, c.new, *judges)}" for c in candidates}
    known = memos.many(keys.values())
    found = {
        c: msgspec.json.decode(known[key], type=Comparison)
        for c, key in keys.items()
        if key in known
    }
    fresh = [candidate for candidate in keys if candidate not in found]
    found.update(zip(fresh, compare(context, fresh), strict=True))
    # A judge that is missing today may be there tomorrow, but the built-in one learns no language.
    alone = not settings.judge and not settings.second_opinion
    final = (c for c in fresh if found[c].judged or (alone and not is_english(c.old, c.new)))
    memos.put({keys[c]: _json(found[c]) for c in final})
    return [found[candidate] for candidate in candidates]


def _near_pairs(
    context: Context, search: _Search, chunks: list[Chunk], settled: set[str]
) -> dict[tuple[Chunk, Chunk], float]:
    store, embedder = context.store, context.models.settings.embedder
    keys = {chunk: f"nearest {digest(chunk.id, embedder)}" for chunk in chunks}
    known = store.memos.many(key for chunk, key in keys.items() if chunk.id in settled)
    nearest = {c: msgspec.json.decode(known.get(keys[c], "[]"), type=list[_Near]) for c in chunks}
    others = _claims(context, [near.id for hits in nearest.values() for near in hits])
    stale = [
        chunk
        for chunk, hits in nearest.items()
        if not hits
        or not all(h.id in others and digest(others[h.id].text) == h.text_digest for h in hits)
    ]
    for chunk, hits in search.around(stale, others):
        nearest[chunk] = hits
    store.memos.put({keys[chunk]: _json(nearest[chunk]) for chunk in stale})
    pairs = {}
    for chunk, hits in nearest.items():
        for near in hits:
            old, new = sorted((chunk, others[near.id]), key=lambda c: (c.position or 0, c.id))
            pairs[old, new] = near.cosine
    return pairs


def _claims(context: Context, ids: Sequence[str]) -> dict[str, Chunk]:
    chunks = context.store.records.many(Chunk, set(ids))
    return {chunk.id: chunk for chunk in chunks if chunk.is_claim}


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
