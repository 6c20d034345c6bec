"""The checksum by which an export knows its own files, and that nobody has edited them."""

import re

from workbench.text import digest

_BLANK = "0" * 16
MARK = "<!-- workbench export "
COMMENT = f"{MARK}{_BLANK} -->"
HEADER = f'{{"format":"memory-workbench","version":1,"checksum":"{_BLANK}"}}'

_SEAL = re.compile(
    r'^(?:<!-- workbench export |\{"format": ?"memory-workbench".{0,30}"checksum": ?")(\w{16})',
    re.MULTILINE,
)


def sealed(text: str) -> str:
    """`text`, which holds COMMENT or HEADER, with its checksum filled in."""
    seal = _SEAL.search(text)
    assert seal
    before, after = text[: seal.start(1)], text[seal.end(1) :]
    return before + digest(before, after) + after


def is_export(text: str) -> bool:
    return bool(_SEAL.search(text))


def is_untouched(text: str) -> bool:
    return is_export(text) and sealed(text) == text
