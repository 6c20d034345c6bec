"""Finding and opening the files that people bring, within the limits on their size."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from workbench.errors import InvalidInput

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_CHARACTERS = 20_000_000
MAX_PAGES = 10_000
MAX_NESTING = 200


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Any failure to read what is inside names `place` and the cause."""
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(f"{place}: {error}") from error
    except OSError as error:
        raise InvalidInput(f"{place}: {error.strerror or error}.") from error
    except RecursionError as error:
        raise InvalidInput(f"{place}: it is nested too deeply.") from error


def within(limit: int, amount: int, unit: str) -> None:
    if amount > limit:
        raise InvalidInput(f"it has {amount:,} {unit}; the limit is {limit:,}. Split it up.")


def apart_from(memory: Path, path: Path) -> None:
    """Even reading the memory's files would release the locks that SQLite holds on them."""
    if re.sub(r"-(?:wal|shm)\Z", "", str(path.resolve())) == str(memory):
        raise InvalidInput("it is the memory itself, not an export.")


def read_bytes(path: Path) -> bytes:
    within(MAX_FILE_BYTES, path.stat().st_size, "bytes")
    return path.read_bytes()


def decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidInput(
            f"line {line} is not UTF-8 text. The file is binary, or in another encoding such as "
            "UTF-16 or Windows-1252: save it as UTF-8."
        ) from error


def normalized(text: str) -> str:
    """NFC with plain line feeds."""
    if "\0" in text:
        raise InvalidInput("it is binary, or in an encoding such as UTF-16: save it as UTF-8.")
    text = re.sub(r"\r\n?|[\f\v\x85\u2028\u2029]", "\n", text.removeprefix("\ufeff"))
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "\ufffd", text))


def json_rows(text: str, shape: Any) -> Iterator[tuple[int, Any]]:
    """Each line of JSON that is not blank, with its number."""
    decoder = msgspec.json.Decoder(shape)
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line.strip():
            try:
                yield number, decoder.decode(line)
            except (msgspec.DecodeError, UnicodeError) as error:
                raise InvalidInput(f"line {number}: {error}.") from error


def listed(names: Sequence[str], most: int = 5) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def files_in(folder: Path, suffixes: Collection[str] = ()) -> list[Path]:
    """The files at any depth, in a fixed order, without hidden ones and Word's lock files."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    return sorted(
        p for p in found if (not suffixes or p.suffix.lower() in suffixes) and p.is_file()
    )
