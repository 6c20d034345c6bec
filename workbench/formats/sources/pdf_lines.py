"""A PDF's lines of text with their places and type, in reading order."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from workbench.formats.sources.hyphens import SOFT_HYPHEN
from workbench.formats.sources.paper import raised

# Each digit stands apart, since it may be raised. PDFium marks a hyphen at a line's end as \x02.
_TOKEN = re.compile(r"(\s*)(\d[\x02\ufffe]?|[^\s\d\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe])")
_BOLD = re.compile(r"bold|black|heavy|demi|medi|cmbx|sfbx|[.-]BI?(?:\+\w+)?\Z", re.IGNORECASE)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_CHARACTERS = dict.fromkeys(range(32), "") | {2: SOFT_HYPHEN, 0xFFFE: SOFT_HYPHEN} | _LIGATURES


class _Token(NamedTuple):
    text: str
    space: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool


class Line(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    lead: str  # The bold words that open it, if the rest is not bold.
    at_edge: bool  # Where running heads and page numbers are.


def lines_of(page: Any, number: int) -> list[Line]:
    rows: list[list[_Token]] = []
    anchor = None  # The largest token of the open row.
    for token in _tokens(page):
        em = max(token.size, anchor.size) if anchor else 0
        level = anchor and abs(token.baseline - anchor.baseline) < 0.6 * em
        if anchor and level and -2 * em < token.left - rows[-1][-1].right < 1.3 * em:
            rows[-1].append(token)
            anchor = token if token.size > anchor.size else anchor
        else:
            rows.append([anchor := token])
    left, bottom, right, top = page.get_bbox()
    # Programs that print a long page repeat the lines of its neighbours beyond the edge.
    lines = [_line(row, number, bottom, top) for row in rows if bottom < row[0].baseline < top]
    return _by_columns([line for line in lines if line.text], (left + right) / 2)


def _tokens(page: Any) -> Iterator[_Token]:
    text_page = page.get_textpage()
    handle = text_page.raw
    codes = (pdfium.FPDFText_GetUnicode(handle, i) for i in range(text_page.count_chars()))
    text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
    matrix, box, font = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    for match in _TOKEN.finditer(text):
        first = match.start(2)
        pdfium.FPDFText_GetMatrix(handle, first, matrix)
        if abs(matrix.b) > abs(matrix.a) and not page.get_rotation():
            continue  # Stamps in the margin, and the labels of axes.
        pdfium.FPDFText_GetCharOrigin(handle, first, x, y)
        pdfium.FPDFText_GetLooseCharBox(handle, match.end() - 1, box)
        pdfium.FPDFText_GetFontInfo(handle, first, font, len(font), None)
        size = pdfium.FPDFText_GetFontSize(handle, first) * math.hypot(matrix.a, matrix.b)
        bold = bool(_BOLD.search(font.value.decode(errors="replace")))
        # PDFium also breaks the line after a superscript.
        space = " " if match[1].strip("\r\n") else match[1] and "\n"
        yield _Token(match[2], space, x.value, box.right, y.value, round(abs(size), 1), bold)
    text_page.close()


def _line(row: list[_Token], page: int, bottom: float, top: float) -> Line:
    sizes: Counter[float] = Counter()
    for token in row:
        sizes[token.size] += len(token.text)
    size = max(sizes, key=lambda size: sizes[size] * size**3)
    baseline = next(token.baseline for token in row if token.size == size)

    def is_raised(token: _Token) -> bool:
        return token.size < 0.85 * size and token.baseline > baseline + 0.15 * size

    row = [token for high, tokens in groupby(row, is_raised) for token in _fused([*tokens], high)]
    text, lead = "", None
    for before, token, after in zip([row[0], *row], row, [*row[1:], None], strict=False):
        if lead is None and not token.bold:
            lead = text
        apart = token.left - before.right > 0.12 * size
        space = " " if token.space == " " or (token.space and apart) else ""
        if is_raised(token):
            glued = after.text if after and not after.space else ""
            mark = raised(text + space, token.text, glued)
            text += mark and space + mark
        else:
            text += space + token.text
    bold = sum(len(t.text) for t in row if t.bold) > 0.85 * sum(len(t.text) for t in row)
    at_edge = min(baseline - bottom, top - baseline) < 0.11 * (top - bottom)
    opening = "" if bold else _readable(lead or "")
    return Line(
        _readable(text), page, row[0].left, row[-1].right, baseline, size, bold, opening, at_edge
    )


def _fused(tokens: list[_Token], fuse: bool) -> list[_Token]:
    if not fuse:
        return tokens
    return [tokens[0]._replace(text="".join(t.text for t in tokens), right=tokens[-1].right)]


def _readable(text: str) -> str:
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # Older TeX fonts set an accent as a character before its letter.
    accented = re.sub(
        "([¨´˜ˆ]) ?([a-zA-Z])",
        lambda m: m[2] + {"¨": "\u0308", "´": "\u0301", "˜": "\u0303", "ˆ": "\u0302"}[m[1]],
        paired.translate(_CHARACTERS),
    )
    return unicodedata.normalize("NFC", " ".join(accented.split()))


def _by_columns(lines: list[Line], middle: float) -> list[Line]:
    """The file's own order is the reading order, but for two columns, which some write across."""
    long = [line for line in lines if len(line.text) > 25]
    left = sum(line.right < middle for line in long)
    right = sum(line.left > middle for line in long)
    if min(left, right) < 3 or left + right < 0.7 * len(long):
        return lines
    across = [line.baseline for line in long if line.left < middle < line.right]

    def place(line: Line) -> tuple[int, bool]:
        band = sum(2 * (level > line.baseline) + (level == line.baseline) for level in across)
        return band, line.left > middle

    return sorted(lines, key=place)
