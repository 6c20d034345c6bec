"""What counts as the same text, and how two texts differ."""

import re
import unicodedata
from difflib import SequenceMatcher
from hashlib import blake2b
from typing import Literal, NamedTuple

# Han and kana are written without spaces, so each character stands as a word.
UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_DIFF_TOKEN = re.compile(rf"[{UNSPACED}]|\d+(?:[.,]\d+)+|[^\W{UNSPACED}]+|\s+|.", re.DOTALL)


class Piece(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def canonical(text: str) -> str:
    """Texts are identical when this is equal: white space and NFC aside, case matters."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def text_key(text: str) -> int:
    """A hash of the canonical text that fits an SQLite integer."""
    hashed = blake2b(canonical(text).encode(errors="replace"), digest_size=8)
    return int.from_bytes(hashed.digest(), signed=True)


def digest(*parts: object) -> str:
    """A short, stable hash of several values."""
    joined = "\x1f".join(map(str, parts))
    return blake2b(joined.encode(errors="replace"), digest_size=8).hexdigest()


def word_count(text: str) -> int:
    """Two characters of Chinese or Japanese count as a word."""
    rest, characters = _UNSPACED.subn(" ", text) if not text.isascii() else (text, 0)
    return len(rest.split()) + (characters + 1) // 2


def token_estimate(text: str) -> int:
    """On the high side for English, and about right for Chinese, in any common tokenizer."""
    return len(text.encode(errors="replace")) // 3 + 1


def spaced(text: str) -> str:
    """With each Chinese or Japanese character set apart as a word."""
    return _UNSPACED.sub(r" \g<0> ", text)


def capitalised(text: str) -> str:
    """Leaves a first word such as "p53", "mRNA" or "σ" as it is."""
    return text[0].upper() + text[1:] if re.match(r"(?:a|[a-z][a-z-]+)(?:[\s,']|$)", text) else text


def shorten(text: str, width: int = 60) -> str:
    line = canonical(text)
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def printable(text: str) -> str:
    """Escape sequences in a source or a model's reply must not drive the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def word_diff(before: str, after: str) -> list[Piece]:
    """The pieces that turn `before` into `after`, a word or number at a time."""
    old, new = _DIFF_TOKEN.findall(before), _DIFF_TOKEN.findall(after)
    # Treating spaces as junk keeps a rewritten phrase in one piece.
    matcher = SequenceMatcher(str.isspace, old, new, autojunk=len(new) > 1000)
    pieces = []
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        if tag == "equal":
            pieces.append(Piece("same", added))
        else:
            pieces += [Piece("removed", removed), Piece("added", added)]
    return [piece for piece in pieces if piece.text]
