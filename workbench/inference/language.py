"""Which language a text is in."""

import re
from functools import lru_cache

# Short technical English often scores a little below Latin, Welsh or the language of a name.
_BENEFIT_OF_DOUBT = 10
_SLIGHT = 2.5
_WRITTEN_AS = {"wuu": "zh", "yue": "zh"}
_NAMES = {
    **{"en": "English", "de": "German", "fr": "French", "es": "Spanish", "it": "Italian"},
    **{"pt": "Portuguese", "nl": "Dutch", "pl": "Polish", "ru": "Russian", "tr": "Turkish"},
    **{"zh": "Chinese", "ja": "Japanese", "ko": "Korean", "ar": "Arabic", "hi": "Hindi"},
}
# Frequent in English and in no other language. With these, the model need not even be loaded.
_ENGLISH = re.compile(
    r"""\b(?:[Tt]he|[Tt]h(?:is|ese|at|eir|ey|an)|and|with|which|from|were|been|does|not|when|because
    |(?:is|are|was)\ (?:an?|the|[a-z]+ed))\b""",
    re.VERBOSE,
)
_SHORT_WORD = re.compile(r"\b[A-Za-z][a-z]{1,2}\b")
_ACCENT = re.compile("[ß-öø-ɏ]")
_NOT_LATIN = re.compile(r"[^\W\d\x00-\u024f]{3}")


@lru_cache(maxsize=65536)
def language_of(text: str) -> str:
    """An ISO 639 code."""
    if _is_plainly_english(text):
        return "en"
    best, lead = _likeliest(text)
    # Names pull a sentence towards their own language, so the other words get a say.
    rest = " ".join(word for word in text.split() if word[0].isalpha() and not word[0].isupper())
    second, second_lead = _likeliest(rest or text)
    lead = max(lead, second_lead) if second_lead >= _BENEFIT_OF_DOUBT else lead
    best = second if best == "en" else best
    if second != best and second_lead < _SLIGHT:
        return "en"
    return best if lead >= _needed_lead(text, best) else "en"


def language_name(text: str) -> str:
    """For a prompt: a model keeps to a language far better when it is named."""
    return _NAMES.get(language_of(text), "the language of the statements")


def is_english(*texts: str) -> bool:
    return all(language_of(text) == "en" for text in texts)


def _needed_lead(text: str, language: str) -> float:
    if language in ("de", "nl"):
        return _SLIGHT
    # Without accents or a short word such as "la", a Romance look is most likely just Latinate.
    is_bare = text.isascii() and not _SHORT_WORD.search(text)
    return _BENEFIT_OF_DOUBT * (2 if is_bare else 1)


def _likeliest(text: str) -> tuple[str, float]:
    """A language, and its lead over English."""
    import py3langid

    scores = dict(py3langid.rank(text))
    best = str(max(scores, key=scores.__getitem__))
    return _WRITTEN_AS.get(best, best), scores[best] - scores["en"]


def _is_plainly_english(text: str) -> bool:
    """A title quoted in another language's sentence is not enough."""
    signs = [sign for sign in _ENGLISH.finditer(text) if sign[0].islower() or not sign.start()]
    plain_words = [word for word in text.split() if word.islower()]
    enough = len(signs) * 10 >= max(len(plain_words), 1)
    return enough and not _NOT_LATIN.search(text) and not _ACCENT.search(" ".join(plain_words))
