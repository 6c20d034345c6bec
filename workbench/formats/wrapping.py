"""Which line breaks only wrap a paragraph, and which part two statements."""

import re
from itertools import pairwise

from workbench.formats.markup import FORMULA

_STOP = re.compile(r"[.!?。！？…][\"'”’»«“)\]*_]*(?:\[\^?[\w, –-]+\])?\s*\Z")
_LOWER_CASE_WORD = re.compile(r"[\s>(]*([^\W\d_]+)(?![\w]|-\d)")
_ABBREVIATIONS = (" al.", "e.g.", "i.e.", " vs.", " etc.")
_NARROWEST, _WIDEST = 30, 160  # The widths at which people and programs wrap lines.


def ends_sentence(text: str) -> bool:
    return bool(_STOP.search(text[-40:]))


def starts_in_lower_case(text: str) -> bool:
    """True of "where", but not of names such as "p53" or "mRNA", which may open a sentence."""
    word = _LOWER_CASE_WORD.match(text)
    return bool(word and word[1].islower())


def unwrapped(block: str) -> list[tuple[int, int]]:
    """The ranges of a run of lines: one for wrapped prose, one a line for a list of statements."""
    # A break inside a formula never counts.
    flat = re.sub(FORMULA, lambda formula: formula[0].replace("\n", " "), block)
    lines = list(re.finditer(r"[^\n]*\S", flat))
    if not lines:
        return []
    texts = [line[0] for line in lines]
    width = max(map(len, block.split("\n")))
    breaks = list(pairwise(texts))
    full = [
        _NARROWEST <= width <= _WIDEST and len(above) + len(below.split()[0]) >= 0.85 * width
        for above, below in breaks
    ]
    open_ended = sum(not ends_sentence(above) for above, _ in breaks)
    punctuated = ends_sentence(block) or block.rstrip().endswith((":", "$$"))
    capitalised = not starts_in_lower_case(block)
    continued = [
        above.endswith((",", "-", "–", "(", "$$"))
        or below.lstrip().startswith("$$")
        or (
            starts_in_lower_case(below)
            and (capitalised or punctuated)
            and (not ends_sentence(above) or above.endswith(_ABBREVIATIONS))
        )
        for above, below in breaks
    ]
    wrapped = 3 * open_ended >= len(breaks) and (punctuated or 3 * sum(continued) >= len(breaks))

    ranges = [lines[0].span()]
    for above, below, is_full, goes_on in zip(texts, lines[1:], full, continued, strict=False):
        if goes_on or (wrapped and (is_full or ends_sentence(above))):
            ranges[-1] = ranges[-1][0], below.end()
        else:
            ranges.append(below.span())
    return ranges
