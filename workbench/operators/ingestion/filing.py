"""Decides under which concept a source's statements go."""

import re
from collections import Counter

from workbench.inference.language import is_english
from workbench.memory.records import Concept, Source
from workbench.operators import names
from workbench.operators.context import Context
from workbench.operators.extract import Finding
from workbench.operators.ingestion.batches import Batch
from workbench.operators.retrieve import Catalogue
from workbench.search.words import STOP_WORDS
from workbench.text import shorten, word_count

_SURROUNDINGS = 10_000  # characters
_SHORT_SOURCE = 2_000  # characters
_OPENING_WORDS = 8
_HEADING_WORDS = 14
_DWELLS = 4  # occurrences
_SECTION_WORDS = """abstract introduction background related work material method methodology and
    result discussion conclusion summary overview note example main data availability appendix
    procedure fig figure table supplementary"""
_SECTIONS = frozenset(names.name_tokens(_SECTION_WORDS))


class Filing:
    """The source's first concept is its subject, and the parent of the others that it brings."""

    def __init__(
        self, context: Context, catalogue: Catalogue, source: Source, text: str, trusting: bool
    ) -> None:
        """`trusting` takes the writer's names as they are; else the text must bear them out."""
        self._context, self._catalogue, self._trusting = context, catalogue, trusting
        self._title, self._text, self._is_short = source.title, text, len(text) < _SHORT_SOURCE
        self._memo = f"subject of {source.id}"  # So that a resumed run continues the same tree.
        self.subject = catalogue.named(context.store.memos.get(self._memo) or "")
        self._previous: Concept | None = None
        self._chosen: dict[tuple[str, int], Concept] = {}

    def concept_for(self, finding: Finding, batch: Batch) -> Concept:
        """One choice for each name that the writer gives, or without one for each paragraph."""
        start = finding.sentences[-1].start
        passage = next(p for p in reversed(batch.passages) if p.start <= start)
        passages = batch.passages if finding.concept or batch.is_sparse else (passage,)
        own = [s for s in batch.sentences if passages[0].start <= s.start < passages[-1].end]
        headings = {passage.heading for passage in passages}
        key = (finding.concept, own[0].start)
        if batch.is_sparse and not self.subject and not self._trusting:
            self._adopt(
                self._concept(_protagonist(self._text) or self._titular, self._text[:_SURROUNDINGS])
            )
        if key not in self._chosen:
            text = " ".join(sentence.text for sentence in own)
            around = self._text[max(0, start - _SURROUNDINGS) : start + _SURROUNDINGS]
            heading = headings.pop() if len(headings) == 1 else ""
            name = self._name(finding.concept, heading, text, around, batch.is_sparse)
            self._previous = self._chosen[key] = self._concept(name, around, finding.description)
        if not self.subject:
            self._adopt(self._chosen[key])
        return self._chosen[key]

    @property
    def _titular(self) -> str:
        return names.tidied(self._title.split(":")[0]) or shorten(self._title, 80)

    def _adopt(self, subject: Concept) -> None:
        self.subject = subject
        self._context.store.memos.put({self._memo: subject.name})

    def _name(self, suggestion: str, heading: str, text: str, around: str, sparse: bool) -> str:
        name, mentions = names.tidied(suggestion), self._catalogue.mentions(text)
        if name and self._trusting:
            return self._pared(name, around)
        known, topic = self._catalogue.named(name), self._topic_in(heading)
        if topic and len(names.occurrences(topic, text)) >= (mentions[known.id] if known else 0):
            return topic
        if known:
            overshadowed = self.subject and mentions[self.subject.id] > mentions[known.id] + 1
            return self.subject.name if self.subject and overshadowed else known.name
        if sparse:  # A paper touches on much; only what a section dwells on is a concept.
            terms = (
                term for term in (name, self._key_phrase(text)) if " " in term or term.isupper()
            )
            dwelt_on = (t for t in terms if len(names.occurrences(t, text)) >= _DWELLS)
            return next(dwelt_on, self._fallback(Counter()))
        # A term that a longer source uses only in passing is no concept.
        if name and len(names.occurrences(name, around)) >= (1 if self._is_short else 2):
            return self._continued(name, text, mentions) or name
        phrase = self._key_phrase(text)
        if suggestion and not names.occurrences(phrase, suggestion):
            phrase = ""  # The writer saw another topic, so neither is to be trusted.
        return _introduced(text, around) or phrase or self._fallback(mentions)

    def _pared(self, name: str, around: str) -> str:
        """A writer's name without its padding, so that other sources find the concept again."""
        if self._catalogue.named(name):
            return name
        own, _, setting = name.rpartition(" in ")
        if own and self.subject and self._catalogue.named(setting) == self.subject:
            return name if self._is_short else own  # It will stand beneath its setting.
        words = name.split()
        starts = (" ".join(words[:size]) for size in range(len(words), 1, -1))
        terms = (start for start in starts if start.split()[-1].lower() not in STOP_WORDS)
        return names.tidied(next((t for t in terms if names.occurrences(t, around)), name))

    def _topic_in(self, heading: str) -> str:
        """Not one that only tells a place in a paper, such as "Results and discussion"."""
        name = names.tidied(heading, _HEADING_WORDS)
        return "" if heading == self._title or set(names.name_tokens(name)) <= _SECTIONS else name

    def _continued(self, name: str, text: str, mentions: Counter[str]) -> str:
        """The previous passage's concept, if this one speaks more of it than of `name`."""
        last = self._previous
        if not last or last == self.subject or names.occurrences(last.name, name):
            return ""
        return last.name if mentions[last.id] > max(1, len(names.occurrences(name, text))) else ""

    def _key_phrase(self, text: str) -> str:
        """Of the terms that a passage opens with or keeps using, the closest to it in meaning."""
        repeated = names.repeated_phrases(text)
        opening = " ".join(text.split()[:_OPENING_WORDS])
        # A single word may be any part of speech, so the passage must dwell on it.
        terms = {
            p: n
            for p, n in repeated.items()
            if (" " in p or n >= _DWELLS) and _SECTIONS.isdisjoint(names.name_tokens(p))
        }
        counts = {p: n for p, n in terms.items() if names.occurrences(p, opening)}
        counts = counts or {p: n for p, n in repeated.items() if n > 2 and " " in p}
        index = self._context.optional_index
        if not counts or not index or not is_english(text):
            return ""
        passage, *phrases = index.embedder.embed([text, *counts], self._context.task)
        scores = {p: v @ passage + 0.03 * counts[p] for p, v in zip(counts, phrases, strict=True)}
        return names.tidied(max(scores, key=scores.__getitem__))

    def _fallback(self, mentions: Counter[str]) -> str:
        for id, count in mentions.most_common(1):
            if count > 2 or not self.subject or self._is_short:
                return self._catalogue.get(id).name
        return self.subject.name if self.subject else self._titular

    def _concept(self, name: str, around: str, description: str = "") -> Concept:
        if known := self._catalogue.named(name):
            return known
        spellings = Counter(map(names.tidied, names.occurrences(name, around)))
        name = next((s for s, _ in spellings.most_common() if s.lower() == name.lower()), name)
        aliases = names.other_names(name, around)
        for known in filter(None, map(self._catalogue.named, aliases)):
            return known
        parent_id = self.subject.id if self.subject and not self._is_short else None
        description = shorten(description, 200)
        return self._catalogue.add(
            Concept(name=name, aliases=aliases, description=description, parent_id=parent_id)
        )


def _introduced(text: str, around: str) -> str:
    """A term that the passage gives an abbreviation early on, in its more usual form."""
    for forms in names.abbreviations(text[: len(text) // 2]):
        return names.tidied(max(forms, key=lambda form: len(names.occurrences(form, around))))
    return ""


def _protagonist(text: str) -> str:
    """The proper name that a long English text keeps using, such as that of its method."""
    found = Counter(
        re.findall(r"(?<=[a-z,] )[A-Z][\w-]{2,}", text) if is_english(text[:2000]) else ()
    )
    often = (name for name, count in found.most_common(5) if count * 200 >= word_count(text))
    return next((name for name in often if names.name_token(name) not in _SECTIONS), "")
