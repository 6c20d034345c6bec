"""Which language a text is in."""

from functools import lru_cache

import py3langid

# Short technical English often scores a little below Latin, Welsh or the language of a name.
_BENEFIT_OF_DOUBT = 10


@lru_cache(maxsize=65536)
def language_of(text: str) -> str:
    """An ISO 639 code."""
    scores = dict(py3langid.rank(text))
    best = str(max(scores, key=scores.__getitem__))
    return "en" if scores[best] - scores["en"] < _BENEFIT_OF_DOUBT else best
