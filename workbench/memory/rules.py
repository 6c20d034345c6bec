"""What a record must be like to be stored."""

import datetime
import re
import unicodedata

import msgspec

from workbench.errors import InvalidInput
from workbench.memory.edits import R
from workbench.text import canonical, shorten

MAX_TEXT = 20_000
MAX_LINE = 1_000

_LINES = {"name", "title", "label", "description", "question", "citation", "section", "folder"}
_LISTS = {"aliases", "tags", "authors"}
_DATES = {"date", "valid_from", "valid_until"}
_REQUIRED = {"name", "title", "label", "question", "text"}
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)


def cleaned(record: R) -> R:
    """`record` with its text normalised. Raises InvalidInput when it cannot be stored."""
    fields: dict[str, object] = {}
    for field in record.__struct_fields__:
        value = getattr(record, field)
        if field == "text":
            lines = value.replace("\r\n", "\n").replace("\r", "\n").strip()
            fields[field] = _checked(field, unicodedata.normalize("NFC", lines), MAX_TEXT)
        elif field in _LINES:
            fields[field] = _checked(field, canonical(value), MAX_LINE)
        elif field in _LISTS:
            entries = (_checked(field, canonical(entry), MAX_LINE) for entry in value)
            fields[field] = tuple(dict.fromkeys(filter(None, entries)))
        elif field in _DATES and value:
            fields[field] = checked_date(value)
    tidy = record.but(**fields) if fields else record
    try:
        return msgspec.convert(msgspec.to_builtins(tidy), type(record))
    except msgspec.ValidationError as error:
        raise InvalidInput(f"Not a valid {type(record).__name__.lower()}: {error}") from error


def checked_date(date: str) -> str:
    if parts := _DATE.fullmatch(date.strip()):
        try:
            datetime.date(*(int(part or 1) for part in parts.groups()))
        except ValueError:
            pass
        else:
            return parts[0]
    raise InvalidInput(f"“{shorten(date)}” is not a date. Write 2024, 2024-03 or 2024-03-15.")


def _checked(field: str, value: str, limit: int) -> str:
    if not value and field in _REQUIRED:
        raise InvalidInput(f"The {field} is empty.")
    if len(value) > limit:
        raise InvalidInput(f"The {field} has {len(value):,} characters; the limit is {limit:,}.")
    if found := _UNSTORABLE.search(value):
        raise InvalidInput(f"The {field} holds U+{ord(found[0]):04X}, which is not text.")
    return value
