"""Recognises a source's wording wherever it was copied to, and blanks it out."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from workbench.text import UNSPACED, canonical

PLACEHOLDER = "[purged]"

_RUN = 5  # So many words in a row count as a quotation.
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_CLAUSE = re.compile(r"[^“”.!?。\n]+")
_PROSE = {"text", "description", "reason"}


class Redactor:
    """Equal values always come out equal, so a rewritten history still replays."""

    def __init__(
        self, texts: Iterable[str], wordings: set[str], kept: set[str], ids: set[str]
    ) -> None:
        """`wordings` are statements taken from `texts`. `ids` are of the records that go."""
        self._kept, self._ids = kept, ids
        self._wordings = {canonical(wording) for wording in wordings - kept}
        texts = [*texts, *self._wordings]
        self._runs = {run for text in texts for run in _runs(text)}
        lines = (line.strip() for text in texts for line in text.splitlines())
        self._short = {line for line in lines if 1 < len(_WORD.findall(line)) < _RUN}

    def is_quoted_in(self, value: Any) -> bool:
        """Errs towards yes, so it suits logs, which nothing depends on."""
        match value:
            case dict():
                return self.is_quoted_in([*value.values()])
            case list():
                return any(map(self.is_quoted_in, value))
            case str():
                quoted = not self._runs.isdisjoint(_runs(value))
                return quoted or any(line in value for line in self._short)
        return False

    def redacted(self, value: Any, key: str = "text") -> Any:
        """Plain JSON data without the source's wording, its spans and its evidence."""
        match value:
            case dict():
                return {name: self.redacted(item, name) for name, item in value.items()}
            case list():
                return [self.redacted(item, key) for item in value if not self._goes(item)]
            case str() if key in _PROSE and value not in self._kept:
                if canonical(value) in self._wordings:
                    return PLACEHOLDER
                return _CLAUSE.sub(self._clause, value)
        return value

    def _goes(self, item: Any) -> bool:
        match item:
            case [str(id), *_] | {"record": {"version_id": str(id)}} | {"id": str(id)}:
                return id in self._ids
        return False

    def _clause(self, found: re.Match[str]) -> str:
        clause = found[0]
        whole_words = clause.rpartition(" ")[0] if clause.endswith("…") else clause
        runs = list(_runs(whole_words))
        if (runs and self._runs.issuperset(runs)) or f"{clause.strip()}." in self._wordings:
            return clause.replace(clause.strip(), PLACEHOLDER)
        return clause


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words = _WORD.findall(text.casefold())
    return zip(*(words[start:] for start in range(_RUN)), strict=False)
