"""Finds the concepts that a text is about, so that none is created twice."""

from collections import Counter
from collections.abc import Iterable

from workbench.memory.edits import Create, Edit
from workbench.memory.records import Chunk, Concept
from workbench.memory.store import Store
from workbench.operators.context import Context
from workbench.operators.names import TOKEN, name_key, name_token, name_tokens
from workbench.search.words import STOP_WORDS, content_words

_CLOSEST = 5


class Catalogue:
    """Stored and pending concepts, by their names and aliases."""

    def __init__(self, store: Store, pending: Iterable[Concept] = ()) -> None:
        self._store = store
        self._pending = {concept.id: concept for concept in pending}
        self._cursor = 0
        self._load()

    def refresh(self) -> None:
        """Follow what the person has changed meanwhile."""
        touched = self._store.history.touched_since(self._cursor)
        if any(id[0] == Concept.PREFIX for id in touched):
            self._load()
        else:
            self._cursor = self._store.history.cursor()

    def get(self, id: str) -> Concept:
        return self._by_id[id]

    def named(self, name: str) -> Concept | None:
        found = self._by_key.get(name_key(name))
        return found[0] if found else None

    def add(self, concept: Concept) -> Concept:
        self._pending[concept.id] = concept
        self._file(concept)
        return concept

    def ensure(self, concept: Concept) -> list[Edit]:
        """Edits that create the concept, and its parents, unless they exist when applied."""
        chain = [concept]
        while chain[0].parent_id in self._by_id:
            chain.insert(0, self._by_id[chain[0].parent_id])
        chain[0] = chain[0].but(parent_id=None)
        return [Create(link.but(position=None)) for link in chain]

    def mentions(self, text: str) -> Counter[str]:
        """How often `text` names each concept, by id. The longest name at a place counts."""
        tokens = TOKEN.findall(text)
        found: Counter[str] = Counter()
        at = 0
        while at < len(tokens):
            key, end, longest = "", at, None
            while end < len(tokens) and (key := key + name_token(tokens[end])) in self._beginnings:
                end += 1
                concept, name = self._by_key.get(key, (None, ""))
                # "ES" is an abbreviation, but "es" is a word.
                if concept and (not name.isupper() or tokens[at].isupper()):
                    longest = (concept.id, end)
            if longest and not (longest[1] == at + 1 and tokens[at].lower() in STOP_WORDS):
                found[longest[0]] += 1
            at = longest[1] if longest else at + 1
        return found

    def _load(self) -> None:
        self._cursor = self._store.history.cursor()
        self._by_id: dict[str, Concept] = {}
        self._by_key: dict[str, tuple[Concept, str]] = {}
        self._beginnings: set[str] = set()
        for concept in (*self._store.records.where(Concept), *self._pending.values()):
            self._file(concept)

    def _file(self, concept: Concept) -> None:
        if self._by_id.setdefault(concept.id, concept) is not concept:
            return
        for name in (concept.name, *concept.aliases):
            parts = name_tokens(name)
            self._by_key.setdefault("".join(parts), (concept, name))
            self._beginnings.update("".join(parts[: size + 1]) for size in range(len(parts)))


def working_set(context: Context, text: str, catalogue: Catalogue | None = None) -> list[Concept]:
    """By names and aliases, then by meaning and keywords, then one hop of relations away."""
    store = context.store
    catalogue = catalogue or Catalogue(store)
    named = [catalogue.get(id) for id, _ in catalogue.mentions(text).most_common()]
    hits = store.records.many(Chunk, (hit.id for hit in context.search.find(text, _CLOSEST)))
    matches = store.keywords.match(Concept, content_words(text)[:64], _CLOSEST)
    near = [*(chunk.concept_id for chunk in hits), *(id for id, _ in matches)]
    relations = [r for id in (*(c.id for c in named), *near) for r in store.tree.relations(id)]
    hop = [id for relation in relations[:_CLOSEST] for id in relation.references().values()]
    found = (*named, *store.records.many(Concept, (*near, *hop)))
    return list({concept.id: concept for concept in found}.values())
