"""References to a record as it was worded, which outlive it."""

from workbench.memory.records import Chunk
from workbench.text import text_key


def stamp(chunk: Chunk) -> str:
    """Names a chunk as it reads now."""
    return stamp_of(chunk.id, text_key(chunk.text), chunk.valid_from, chunk.valid_until)


def stamped_id(stamp: str) -> str:
    return stamp.partition("@")[0]


def stamp_of(id: str, key: int, valid_from: str, valid_until: str) -> str:
    dates = f":{valid_from}:{valid_until}" if valid_from or valid_until else ""
    return f"{id}@{key % 2**64:x}{dates}"
