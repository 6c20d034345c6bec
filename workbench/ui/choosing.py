"""Pickers for concepts and chunks."""

from collections.abc import Callable
from functools import partial

from workbench.memory.records import Chunk, Concept
from workbench.search.words import words
from workbench.text import canonical
from workbench.ui.session import Session
from workbench.ui.widgets.picker import Offer, Picker
from workbench.ui.window import Window

_OFFERS = 40


def concept_offers(session: Session, text: str, take: Callable[[Concept], object]) -> list[Offer]:
    records = session.store.records
    concepts = records.many(Concept, session.browsing.concepts_like(text, _OFFERS))
    parents = {c.id: c.name for c in records.many(Concept, {c.parent_id or "" for c in concepts})}
    return [Offer(c.name, parents.get(c.parent_id or "", ""), partial(take, c)) for c in concepts]


def choose_concept(
    window: Window, title: str, take: Callable[[Concept], object], *more: Offer, new: bool = False
) -> None:
    """A name that is not in use gives a Concept that is not stored yet; `new` offers that first."""

    def find(text: str) -> list[Offer]:
        known = concept_offers(window.session, text, take) if text or not new else []
        if not text:
            return [*more, *known]
        if any(canonical(text) == offer.title for offer in known):
            return known
        fresh = Offer(text, "new concept", partial(take, Concept(name=text)))
        return [fresh, *known] if new else [*known, fresh]

    Picker(window, title, "The concept's name", find)


def choose_chunk(window: Window, title: str, like: str, take: Callable[[Chunk], object]) -> None:
    """Until something is typed, it offers the chunks that share words with `like`."""

    def find(text: str) -> list[Offer]:
        records = window.session.store.records
        ids = window.session.browsing.chunks_starting(words(text), _OFFERS)
        ids = ids or [hit.id for hit in window.memory.search(text or like, _OFFERS, meaning=False)]
        return [
            Offer(chunk.text, records.get(Concept, chunk.concept_id).name, partial(take, chunk))
            for chunk in records.many(Chunk, ids)
            if chunk.is_claim
        ]

    Picker(window, title, "Words of the chunk", find)
