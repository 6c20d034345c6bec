"""Makes a source's sentence readable on its own, by naming what its pronoun stands for."""

import re
from collections.abc import Sequence

import msgspec

from workbench.inference.language import is_english
from workbench.operators.context import Context
from workbench.search.words import STOP_WORDS, content_words
from workbench.text import capitalised

_CONNECTIVE = re.compile(
    r"^(?:However|Therefore|Thus|Hence|Moreover|Furthermore|Additionally|Also|Finally|Instead"
    r"|Specifically|Consequently|Similarly|Indeed|Then|Next|First|Second|Here|As before"
    r"|Firstly|Secondly|Thirdly|Nonetheless|Nevertheless|Remarkably|Notably|Importantly|Of note"
    r"|Third|Taken together|In summary|In conclusion|In parallel|Overall"
    r"|In this (?:study|paper|work|article)|Herein"
    r"|As a result|In addition|In contrast|By contrast|For example|For instance), "
)
_FILLER = re.compile(r"(?<=\w)(?<!but)(?<!and) (?:therefore|thus(?! far)|also|additionally)(?= \w)")
# Nouns that stand in for a name. Any other says too much to be replaced by a model's guess.
_PLACEHOLDERS = "approach|method|rule|technique|algorithm|mechanism|procedure|latter|former"
_REFERENCE = re.compile(
    r"^(?:It(?! (?:is|was) \w+ (?:to|that)\b)|They|He|She|Its|Their)\b"
    rf"|^The (?:{_PLACEHOLDERS})\b(?! of\b)"
    # After "this", a word in -s or -ed is a verb.
    r"|\b(?:[Tt]his (?!\w+(?:[^sui]s|ed)\b)|[Tt]hese )"
    r"(?!(?:is|are|were|will|can|may|have)\b)[a-z-]+"
)
_VAGUE = re.compile(
    r"^(?:This|These|That|Those|Such|Both|All (?:are|of them))\b"
    r"|^(?:Dies\w*|Da(?:bei|zu|mit|her|von|raus)|Er|Sie)\b"
    r"|^[^,;]*\b(?:them|here)\b|^(?:\w+ \S+, )it\b|\bsuch an? "
)
_CONTEXT_SENTENCES = 2


class Referent(msgspec.Struct):
    name: str


def leans_on_context(text: str) -> bool:
    text = without_connective(text)
    return bool(_REFERENCE.search(text) or _VAGUE.search(text))


def without_connective(text: str) -> str:
    rest = _CONNECTIVE.sub("", text)
    return _FILLER.sub("", rest if rest == text else capitalised(rest))


def resolved(context: Context, text: str, before: Sequence[str]) -> str:
    """At most the referent comes from the writer. Code puts it in, so nothing else can change."""
    if not is_english(text):
        return text
    text = without_connective(text)
    reference = _REFERENCE.search(text)
    if not reference or not before:
        return text
    lead = " ".join(before[-_CONTEXT_SENTENCES:])
    name = _fuller_form(reference[0], lead)
    noun = reference[0].partition(" ")[2]
    if not name and (not noun or re.fullmatch(f"(?:{_PLACEHOLDERS})s?", noun)):
        values = {"text": f"{lead} {text}", "words": reference[0]}
        name = context.ask("extract_referent", values, Referent, tokens=40).name.strip(" .\"'")
    words = set(content_words(name))
    if not words <= set(content_words(lead)) or words <= set(content_words(text)) or len(words) > 6:
        return text
    if reference[0] in ("Its", "Their"):
        name += "'" if name.endswith("s") else "'s"
    head, tail = text[: reference.start()], text[reference.end() :]
    if not head:
        return capitalised(name) + tail
    return head + re.sub(r"^(?:The|An?)\b", lambda article: article[0].lower(), name) + tail


def _fuller_form(reference: str, lead: str) -> str:
    """For "this noise", the last "selection noise" before it."""
    noun = reference.partition(" ")[2]
    # Without an article or the like before it, the qualifier could be a verb.
    qualified = rf"\b(?:the|an?|of|is|are|with|by|in) ([\w-]+) {re.escape(noun)}\b"
    qualifiers = re.findall(qualified, lead, re.IGNORECASE) if noun else []
    telling = [word for word in qualifiers if word.lower() not in STOP_WORDS]
    return f"the {telling[-1]} {noun}" if telling else ""
