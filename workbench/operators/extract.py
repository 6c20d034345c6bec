"""Concepts and compact chunks from a batch of a source's sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

import msgspec

from workbench.formats.document import Sentence
from workbench.formats.sentences import sentences
from workbench.inference.language import is_english, language_name, language_of
from workbench.inference.prompts import numbered
from workbench.inference.schemas import some_of
from workbench.memory.proposals import Check
from workbench.memory.records import Concept, Kind
from workbench.operators.context import Context
from workbench.operators.ingestion.batches import Batch
from workbench.operators.ingestion.standalone import leans_on_context, resolved
from workbench.operators.judging import checks
from workbench.operators.judging.entailment import with_titles
from workbench.operators.operator import Opportunity, Scope
from workbench.search.words import echoed, vocabulary
from workbench.text import canonical, token_estimate

_FOOTING = 0.4  # The share of a chunk's words that its passage must have.
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class Finding(NamedTuple):
    """A chunk-to-be. Its spans come from its sentences, never from the model."""

    text: str
    sentences: tuple[Sentence, ...]
    check: Check
    concept: str = ""  # As the writer named it.
    description: str = ""  # Of that concept.
    kind: Kind = "fact"


@dataclass
class Extraction:
    findings: list[Finding] = field(default_factory=list)
    dropped: int = 0  # The writer's chunks that had no footing in the passage.
    declined: bool = False  # The writer proposed nothing.


class Selection(msgspec.Struct):
    concept: str
    keep: list[int]


class Written(msgspec.Struct):
    sentences: list[int]
    text: str
    kind: Literal["fact", "rule", "observation", "procedure", "hypothesis", "principle"] = "fact"


class Topic(msgspec.Struct):
    chunks: list[Written]
    concept: str  # After them, since a model names a thing better once it has described it.
    description: str = ""


class Summary(msgspec.Struct):
    topics: list[Topic]


def quoted(sentence: Sentence) -> Finding:
    if leans_on_context(sentence.text):
        return Finding(sentence.text, (sentence,), Check("May not be clear on its own", False))
    return Finding(sentence.text, (sentence,), Check("Word for word from the source", True))


def select(context: Context, batch: Batch, offered: Sequence[Sentence]) -> Extraction:
    """A smaller writer names the concept and sorts out sentences, but does not word chunks."""
    count = len(offered)
    least = count if batch.share >= 1 else (count + 1) // 2
    reply = context.ask(
        "extract_small",
        {"sentences": numbered(sentence.text for sentence in offered)},
        Selection,
        narrow={"keep": some_of(range(1, count + 1), count, least), "concept": {"maxLength": 60}},
        tokens=50 + 4 * count,
    )
    kept = [sentence for number, sentence in enumerate(offered, 1) if number in reply.keep]
    extraction = Extraction(dropped=len(set(reply.keep)) - len(kept), declined=not reply.keep)
    for sentence in offered if kept and least == count else kept:
        before = batch.lead + batch.sentences[: batch.sentences.index(sentence)]
        text = resolved(context, sentence.text, [earlier.text for earlier in before])
        finding = quoted(sentence)
        if text != sentence.text:
            # The sentence that the referent comes from is evidence too.
            borrowed = vocabulary(text) - vocabulary(sentence.text)
            grounds = (*[s for s in before[-2:] if borrowed & vocabulary(s.text)][-1:], sentence)
            finding = Finding(text, grounds, _checked(context, text, grounds, batch))
        # A key claim that stays unclear is not worth a person's time; "full" promises every one.
        if batch.share >= 1 or not leans_on_context(finding.text):
            extraction.findings.append(finding._replace(concept=reply.concept))
    return extraction


def summarise(context: Context, batch: Batch, keep: int, known: Sequence[Concept]) -> Extraction:
    """A large writer words the claims itself, and chooses which `keep` are the key ones."""
    count = len(batch.sentences)
    most = keep if batch.share < 1 else 2 * count
    values = {
        "setting": _setting(context, batch, known),
        "sentences": _in_paragraphs(batch),
        "language": language_name(batch.text),
        "amount": "every claim" if batch.share >= 1 else f"the key claims, {most} at most",
    }
    # Without bounds a model may repeat itself until it is cut off.
    narrow = {
        "topics": {"maxItems": count},
        "chunks": {"maxItems": most},
        "sentences": some_of(range(1, count + 1), 3, 1),
        "concept": {"maxLength": 60},
    }
    room = 300 + 40 * count + token_estimate(batch.text)
    topics = context.ask("extract", values, Summary, narrow=narrow, tokens=room).topics
    extraction = Extraction(declined=not any(topic.chunks for topic in topics))
    there = vocabulary(batch.text)
    for topic, chunk in ((t, chunk) for t in topics for chunk in t.chunks):
        named = [s for n, s in enumerate(batch.sentences, 1) if n in chunk.sentences]
        if named and is_english(chunk.text) and not any(is_english(s.text) for s in named):
            extraction.findings += map(quoted, named)  # It has drifted; its choice still counts.
            continue
        for text in _claims(chunk.text):
            if not named or not _has_footing(text, there):
                extraction.dropped += 1
                continue
            cited = _evidence(text, batch, named)
            check = _checked(context, text, cited, batch)
            about = topic.description if _has_footing(topic.description, there) else ""
            finding = Finding(text, cited, check, topic.concept, about, chunk.kind)
            extraction.findings.append(finding)
    return extraction


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    from workbench.operators.ingestion.job import rereadings

    return rereadings(context, scope, verbatim=False)


def _setting(context: Context, batch: Batch, known: Sequence[Concept]) -> str:
    leans = batch.lead and leans_on_context(batch.sentences[0].text)
    facts = {
        "The notes are for": context.mission,
        "Known concepts": "; ".join(concept.name for concept in known),
        "Section": batch.section,
        "Sentence before": batch.lead[-1].text if leans else "",
    }
    return "\n".join(f"{name}: {value}" for name, value in facts.items() if value)


def _in_paragraphs(batch: Batch) -> str:
    openings = {passage.start for passage in batch.passages}
    lines = numbered(sentence.text for sentence in batch.sentences).split("\n")
    gaps = ("\n" if sentence.start in openings else "" for sentence in batch.sentences)
    return "\n".join(map(str.__add__, gaps, lines)).strip()


def _claims(written: str) -> list[str]:
    """Writers string sentences together. Each that can stand alone is a chunk of its own."""
    claims: list[str] = []
    for sentence in sentences(written, 0, len(written)):
        text = canonical(written[sentence.start : sentence.end])
        claims.append(f"{claims.pop()} {text}" if claims and leans_on_context(text) else text)
    return claims if len(claims) > 1 else [canonical(written)]


def _evidence(text: str, batch: Batch, named: Sequence[Sentence]) -> tuple[Sentence, ...]:
    """The sentences that `text` echoes, since writers often miscount or name more than it needs."""
    found = echoed(text, [*named, *batch.sentences])
    # One word may be all that it takes from the sentence that names its subject.
    before = [s for s, following in pairwise(batch.lead + batch.sentences) if following in found]
    for sentence in (*named, *before, batch.sentences[0]):
        left = vocabulary(text).difference(*(vocabulary(s.text) for s in found))
        found += [sentence] if left & vocabulary(sentence.text) else []
    return tuple(sorted(found, key=lambda sentence: sentence.start))


def _has_footing(text: str, there: set[str]) -> bool:
    words = vocabulary(text)
    return bool(words) and len(words & there) >= _FOOTING * len(words)


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(text.replace("{,}", ",")))  # LaTeX's decimal comma.


def _checked(context: Context, text: str, cited: Sequence[Sentence], batch: Batch) -> Check:
    grounds = [sentence.text for sentence in cited]
    if text in grounds:
        return quoted(cited[grounds.index(text)]).check
    source = " ".join(grounds)
    if invented := _numbers(text) - _numbers(source):
        return Check(f"The number {min(invented)} is not in its evidence", False)
    if language_of(text) != language_of(source):
        return Check("Not in the language of its source", False)
    if leans_on_context(text):
        return Check("May not be clear on its own", False)
    return checks.supported(context, text, with_titles(grounds, text, [batch.title]))
