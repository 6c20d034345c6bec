"""The YAML block at the top of a Markdown file."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from workbench.errors import InvalidInput
from workbench.text import canonical

_BLOCK = re.compile(
    r"\s*---[ \t]*\n((?:[\w\"'#-][^\n]*:.*?\n)??)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S
)
# A value in one of Obsidian's templates, which is not valid YAML until it is filled in.
_PLACEHOLDER = re.compile(r"(?m)^[\w -]+: +\{\{.*")
Fields = dict[str, Any]


def front_matter(text: str) -> tuple[Fields, int]:
    """The fields, and where the body starts. Every value is text: `no` and `2024` stay as typed."""
    if not (block := _BLOCK.match(text)):
        return {}, 0
    try:
        fields = yaml.load(_PLACEHOLDER.sub("", block[1]), yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = text.count("\n", 0, block.start(1)) + 1 + (mark.line if mark else 0)
        cause = getattr(error, "problem", "a control character")
        raise InvalidInput(
            f"line {line}: the front matter is not valid YAML ({cause}). "
            "Put values with special characters in double quotes."
        ) from error
    if not isinstance(fields, dict):
        return {}, 0 if block[1] else block.end()
    return {key.lower(): value for key, value in fields.items()}, block.end()


def as_front_matter(fields: Mapping[str, Sequence[str]]) -> str:
    """Empty fields are left out."""
    values = {name: v if isinstance(v, str) else list(v) for name, v in fields.items() if v}
    return f"---\n{yaml.safe_dump(values, allow_unicode=True, sort_keys=False, width=10**6)}---"


def one(fields: Fields, *names: str) -> str:
    """The first of these fields that is a text."""
    values = (fields.get(name) for name in names)
    return next((canonical(value) for value in values if value and isinstance(value, str)), "")


def several(fields: Fields, *names: str, separator: str = ",") -> tuple[str, ...]:
    """The first of these fields, whether it is written as a list or on one line."""
    value: Any = next((fields[name] for name in names if fields.get(name)), [])
    items = re.split(separator, value) if isinstance(value, str) else value
    texts = (one(item, "name") if isinstance(item, dict) else item for item in items)
    return tuple(canonical(text) for text in texts if isinstance(text, str) and text.strip())


def tags(fields: Fields) -> tuple[str, ...]:
    return tuple(tag.removeprefix("#") for tag in several(fields, "tags", "tag", "keywords"))
