"""Sub-concepts of a concept whose chunks fall into separate subjects."""

from collections.abc import Iterator, Sequence
from functools import partial

import msgspec
import numpy as np

from workbench.errors import BadReply
from workbench.inference.network import Floats
from workbench.memory.proposals import Check, Proposal
from workbench.operators import builders, signals, writing
from workbench.operators.context import Context
from workbench.operators.names import name_key
from workbench.operators.operator import Opportunity, Scope
from workbench.operators.signals import Topic
from workbench.search.space import Rows, settled, sums

_SMALLEST_PART = 3
_MOST_PARTS = 5
_SEPARATE = 0.15  # How much nearer, in cosine, chunks are to their own part than to the next.
_UNWIELDY = 25  # A concept with this many chunks is worth splitting along fainter lines.
_SHOWN = 4


class Named(msgspec.Struct):
    name: str


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    for topic in signals.topics(context, scope, signals.contents(context.store, scope)):
        context.task.check()
        parts = _parts(topic)
        if parts and (signals.picked_concepts(scope) or not _were_merged(context, parts)):
            mark = signals.mark("split", *(chunk.text for chunk in topic.chunks))
            value = min(0.8, 0.2 + len(topic.chunks) / 50)
            yield Opportunity(
                mark, value, partial(_propose, context, topic, parts, value), len(parts)
            )


def _propose(
    context: Context, topic: Topic, parts: Sequence[Topic], value: float
) -> Iterator[Proposal]:
    concept = topic.concept
    names: list[str] = []
    for part in parts:
        values = writing.shown(part.typical(_SHOWN)) | {"concept": concept.name}
        reply = context.ask("split", values, Named, tokens=40)
        if name_key(name := writing.as_name(context, reply.name)) in map(name_key, names):
            raise BadReply(f"{context.writer.name} did not give each part a name of its own.")
        names.append(name)
    named = {
        concept.name if name_key(name) == name_key(concept.name) else name: part.chunks
        for name, part in zip(names, parts, strict=True)
    }
    fits = context.index.embed(names, context.task) @ np.array([part.centre for part in parts]).T
    checks = [
        Check(f"“{name}” {'fits' if fit else 'may not fit'} its chunks", bool(fit))
        for name, fit in zip(names, fits.argmax(axis=1) == range(len(parts)), strict=True)
    ]
    reason = f"{concept.name} covers {len(parts)} subjects: {', '.join(names)}."
    edits = builders.split(context.store, concept, named)
    yield writing.proposal("split", reason, concept, edits, checks, value)


def _parts(topic: Topic) -> list[Topic]:
    """The clearest division of the chunks, if any is clear enough."""
    size = len(topic.chunks)
    best, clearest = [], _SEPARATE / 2 if size >= _UNWIELDY else _SEPARATE
    for count in range(2, min(_MOST_PARTS, size // _SMALLEST_PART) + 1):
        for first in range(0, size, -(-size // 4)):  # The result depends on where it starts.
            labels = _clusters(topic.vectors, count, first)
            if np.bincount(labels, minlength=count).min() < max(_SMALLEST_PART, size / count / 3):
                continue
            if (separation := _separation(topic.vectors, labels, count)) > clearest:
                best = sorted(np.flatnonzero(labels == part).tolist() for part in range(count))
                clearest = separation
    return [topic.part(rows) for rows in best]


def _clusters(vectors: Floats, count: int, first: int) -> Rows:
    """Spherical k-means, started from chunks that lie far apart."""
    centres = vectors[[first]]
    while len(centres) < count:
        centres = np.vstack([centres, vectors[(vectors @ centres.T).max(axis=1).argmin()]])
    return np.asarray((vectors @ settled(vectors, centres).T).argmax(axis=1))


def _separation(vectors: Floats, labels: Rows, count: int) -> float:
    """The mean cosine with the rest of a chunk's own part, less that with the next part."""
    own = np.eye(count)[labels]
    means = (vectors @ sums(vectors, labels, count).T - own) / (own.sum(axis=0) - own)
    return float(((means * own).sum(axis=1) - (means - 2 * own).max(axis=1)).mean())


def _were_merged(context: Context, parts: Sequence[Topic]) -> bool:
    """Splitting what a person has put together would go round in circles."""
    origins = {signals.origin(context.store, part.concept, part.typical(10)) for part in parts}
    return len(origins) == len(parts)
