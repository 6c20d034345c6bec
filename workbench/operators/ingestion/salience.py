"""Which sentences of a passage are its key claims, judged without a writer."""

import re
from collections.abc import Sequence

import numpy as np

from workbench.formats.document import Sentence
from workbench.inference.embedder import unit
from workbench.operators.context import Context
from workbench.operators.ingestion.batches import Batch
from workbench.operators.ingestion.standalone import leans_on_context, without_connective
from workbench.text import word_count

_PART = "(?:fig|figure|table|section|chapter|appendix|exercise)"
# Sentences about the document or its reader, not about its subject; and parts of sentences.
_ASIDE = re.compile(
    r"[?？:：]$|https?://|^(?:Note|See|Recall|Consider|Let)\b|^[a-z]+ |^\[|[^.!。！”\"')\]\d$]$"
    rf"|(?i:\b(?:(?:this|next|previous|last|following) {_PART}|{_PART}s?\.? \d)(?![^(]*\))"
    r"|\b(?:you|your|let's|we'll|we've|we're|we will|we can|the above|shown above|shown below)\b)"
)
_CONTRIBUTION = re.compile(
    r"\b[Ww]e (?:show|f(?:i|ou)nd|demonstrate|conclude|present|introduce|propose)"
)
_FIRST_PERSON = re.compile(r"\b[Ww]e\b")
_DEFINITION = re.compile(
    r"\b(?:is|are) (?:called|termed|known as|defined as)\b|^[^,(]{1,60}\([A-Z][A-Z-]+s?\)"
)
_RESULT = re.compile(r"\b(?:show|found|demonstrate|achieve|outperform|reveal|suggest|indicate)")
_ON_TOPIC = 0.4  # cosine
_VARIETY = 0.25  # How much likeness to a sentence already chosen counts against another.


def key_sentences(context: Context, batch: Batch) -> list[Sentence]:
    """The most central, varied and self-contained ones, up to the batch's share of its words."""
    if batch.share >= 1:
        return list(batch.sentences)
    claims = [sentence for sentence in batch.sentences if not is_aside(sentence.text)]
    # Notes that are all fragments, such as slides, have nothing better to offer.
    sentences = claims if claims or len(batch.sentences) < 8 else list(batch.sentences)
    if not (sentences := _on_topic(context, sentences, batch.abstract)):
        return []
    scores = np.array([_form(sentence.text) for sentence in sentences])
    openings = {passage.start for passage in batch.passages}
    # Writers tend to open with the point.
    scores += [0.15 * (sentence.start in openings) for sentence in sentences]
    likeness = np.zeros((len(sentences), len(sentences)), np.float32)
    if index := context.optional_index:
        texts = [sentence.text for sentence in sentences]
        vectors = index.embedder.embed(texts, context.task)
        scores += vectors @ unit(vectors.sum(axis=0))
        if context.mission:
            scores += vectors @ index.embed([context.mission], context.task)[0]
        likeness = vectors @ vectors.T
    chosen: list[int] = []
    room = batch.share * sum(word_count(sentence.text) for sentence in sentences)
    while len(chosen) < len(sentences):
        worth = scores - (_VARIETY * likeness[chosen].max(axis=0) if chosen else 0)
        worth[chosen] = -np.inf
        best = int(worth.argmax())
        size = word_count(sentences[best].text)
        if chosen and size > 2 * room:
            break
        chosen.append(best)
        room -= size
    return [sentences[at] for at in sorted(chosen)]


def _on_topic(
    context: Context, sentences: list[Sentence], abstract: Sequence[str]
) -> list[Sentence]:
    """A paper's key claims bear on its abstract or on the mission; its formalities do not."""
    if not sentences or not abstract or not (index := context.optional_index):
        return sentences
    vectors = index.embedder.embed([sentence.text for sentence in sentences], context.task)
    aims = index.embedder.embed(list(filter(None, (*abstract, context.mission))), context.task)
    cosines = (vectors @ aims.T).max(axis=1)
    return [s for s, cosine in zip(sentences, cosines, strict=True) if cosine >= _ON_TOPIC]


def is_aside(text: str) -> bool:
    return bool(_ASIDE.search(text))


def _form(text: str) -> float:
    if _CONTRIBUTION.search(text) and not leans_on_context(text):
        return 0.3
    size = word_count(text)
    flaws = 0.25 * leans_on_context(text) + 0.15 * (not 9 <= size <= 40)
    flaws += 0.1 * (without_connective(text)[:5] != text[:5])
    flaws += 0.15 * bool(_FIRST_PERSON.search(text))
    return 0.25 * bool(_DEFINITION.search(text)) + 0.15 * bool(_RESULT.search(text)) - flaws
