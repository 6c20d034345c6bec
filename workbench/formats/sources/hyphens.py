"""Joining printed lines. The document's own words tell whether a hyphen at a line's end stays."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from workbench.text import UNSPACED

SOFT_HYPHEN = "\xad"
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


class Vocabulary:
    def __init__(self, lines: Iterable[str]) -> None:
        inner = (line.partition(" ")[2].rpartition(" ")[0] for line in lines)  # No halves.
        compounds = [word.lower().split("-") for line in inner for word in _WORD.findall(line)]
        self._words = Counter(word for compound in compounds for word in compound)
        self._pairs = {pair for compound in compounds for pair in pairwise(compound)}

    def continued(self, text: str, line: str) -> str:
        """`text`, ready to be followed by `line`."""
        if not text or re.fullmatch(rf"[{UNSPACED}，。]{{2}}", text[-1] + line[:1]):
            return text
        if not (broken := re.search(rf"(-?)(\w+)[-{SOFT_HYPHEN}]\Z", text[-60:])):
            return text if re.fullmatch(r"\S[–—/]", text[-2:]) else text + " "
        head, tail = broken[2], re.split(r"\W", line)[0]
        if (head.lower(), tail.lower()) in self._pairs:
            return text
        if (head + tail).lower() in self._words:
            return text[:-1]
        if tail in ("and", "or", "und", "oder"):
            return text + " "
        if not (tail.islower() and head[1:].islower()):
            return text
        in_chain = broken[1] or line.startswith(f"{tail}-")
        is_common = (
            self._words[head.lower()] > 2 and len(head) > 3 and head not in ("over", "under")
        )
        is_word = tail in self._words or in_chain or (is_common and len(tail) > 6)
        return text if head.lower() in self._words and is_word else text[:-1]
