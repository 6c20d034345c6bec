"""Decides under which concept a source's statements go."""

from collections import Counter

from workbench.inference.language import language_of
from workbench.memory.records import Concept, Source
from workbench.operators import names
from workbench.operators.batches import Batch
from workbench.operators.context import Context
from workbench.operators.extract import Finding
from workbench.operators.retrieve import Catalogue
from workbench.text import shorten

_SURROUNDINGS = 10_000  # characters
_SHORT_SOURCE = 2_000  # characters
_OPENING_WORDS = 8
_SECTION_WORDS = """abstract introduction background related work material method methodology and
    result discussion conclusion summary overview note example main data availability appendix"""
_SECTIONS = frozenset(names.stems(_SECTION_WORDS))


class Filing:
    """The source's first concept is its subject, and the parent of the others that it brings."""

    def __init__(
        self, context: Context, catalogue: Catalogue, source: Source, text: str, trusting: bool
    ) -> None:
        """`trusting` takes the writer's names even where the source does not use them."""
        self._trusting = trusting
        self._context, self._catalogue, self._source, self._text = context, catalogue, source, text
        self._memo = f"subject of {source.id}"  # So that a resumed run continues the same tree.
        self.subject = catalogue.named(context.store.memos.get(self._memo) or "")
        self._chosen: dict[tuple[str, int], Concept] = {}

    def concept_for(self, finding: Finding, batch: Batch) -> Concept:
        start = finding.sentences[0].start
        passage = next(p for p in reversed(batch.passages) if p.start <= start)
        own = (
            batch.sentences
            if finding.concept
            else [s for s in batch.sentences if passage.start <= s.start < passage.end]
        )
        key = (finding.concept, own[0].start)
        if key not in self._chosen:
            text = " ".join(sentence.text for sentence in own)
            self._chosen[key] = self._choose(finding, passage.heading, text)
        if not self.subject:
            self.subject = self._chosen[key]
            self._context.store.memos.put({self._memo: self.subject.name})
        return self._chosen[key]

    def _choose(self, finding: Finding, heading: str, text: str) -> Concept:
        start = finding.sentences[0].start
        around = self._text[max(0, start - _SURROUNDINGS) : start + _SURROUNDINGS]
        mentions = self._catalogue.mentions(text)
        if name := names.tidied(finding.concept):
            if known := self._catalogue.named(name):
                return known
            if self._trusting or self._earns_its_place(name, around):
                rival = None if self._trusting else self._rival(name, text, mentions)
                return rival or self._new(name, around, finding.description)
        if (
            (name := names.tidied(heading))
            and heading != self._source.title
            and not _is_section(name)
        ):
            return self._catalogue.named(name) or self._new(name, around)
        phrase = self._key_phrase(text)
        if finding.concept and not names.occurrences(phrase, finding.concept):
            phrase = ""  # The writer saw another topic, so neither is to be trusted.
        if name := self._introduced(text, around) or phrase:
            return self._catalogue.named(name) or self._new(name, around)
        for id, count in mentions.most_common(1):
            if count > 2 or not self.subject or len(self._text) < _SHORT_SOURCE:
                return self._catalogue.get(id)
        title = names.tidied(self._source.title.split(":")[0]) or shorten(self._source.title, 80)
        return self.subject or self._catalogue.named(title) or self._new(title, around)

    def _rival(self, name: str, text: str, mentions: Counter[str]) -> Concept | None:
        """A known concept, other than the subject, that the passage names more than the new one."""
        needed = max(1, len(names.occurrences(name, text)))
        often = (self._catalogue.get(id) for id, count in mentions.most_common() if count > needed)
        rivals = (c for c in often if c != self.subject and not names.occurrences(c.name, name))
        return next(rivals, None)

    def _earns_its_place(self, name: str, around: str) -> bool:
        """A term that a longer source uses only in passing is no concept."""
        needed = 1 if len(self._text) < _SHORT_SOURCE else 2
        return len(names.occurrences(name, around)) >= needed

    @staticmethod
    def _introduced(text: str, around: str) -> str:
        """A term that the passage gives an abbreviation early on, in its more usual form."""
        for forms in names.abbreviations(text[: len(text) // 2]):
            return names.tidied(max(forms, key=lambda form: len(names.occurrences(form, around))))
        return ""

    def _key_phrase(self, text: str) -> str:
        """Of the terms that a passage opens with or keeps using, the closest to it in meaning."""
        repeated = names.repeated_phrases(text)
        opening = " ".join(text.split()[:_OPENING_WORDS])
        counts = {p: n for p, n in repeated.items() if names.occurrences(p, opening)}
        counts = counts or {p: n for p, n in repeated.items() if n > 2 and " " in p}
        index = self._context.optional_index
        if not counts or not index or language_of(text) != "en":
            return ""
        passage, *phrases = index.embedder.embed([text, *counts], self._context.task)
        scores = {p: v @ passage + 0.03 * counts[p] for p, v in zip(counts, phrases, strict=True)}
        return names.tidied(max(scores, key=scores.__getitem__))

    def _new(self, name: str, around: str, description: str = "") -> Concept:
        spellings = Counter(map(names.tidied, names.occurrences(name, around)))
        name = next((s for s, _ in spellings.most_common() if s.lower() == name.lower()), name)
        aliases = names.other_names(name, around)
        for known in filter(None, map(self._catalogue.named, aliases)):
            return known
        nested = self.subject and len(self._text) >= _SHORT_SOURCE
        parent = self.subject.id if self.subject and nested else None
        description = shorten(description, 200)
        return self._catalogue.add(
            Concept(name=name, aliases=aliases, description=description, parent_id=parent)
        )


def _is_section(heading: str) -> bool:
    """Whether it tells a place in a paper, such as "Results and discussion", not a topic."""
    return set(names.stems(heading)) <= _SECTIONS
