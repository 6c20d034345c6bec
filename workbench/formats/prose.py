"""Which parts of a text are prose worth reading."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from workbench.formats.document import Paragraph
from workbench.formats.markup import ATTRIBUTES, FORMULA, LINK, plain
from workbench.formats.sentences import BOILERPLATE, sentences
from workbench.formats.wrapping import ends_sentence, starts_in_lower_case, unwrapped
from workbench.text import UNSPACED, canonical

Role = Literal["heading", "text", "item"]


class Part(NamedTuple):
    """A heading, paragraph or list item."""

    role: Role
    start: int
    end: int


_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline")
_MARKERS = re.compile(r"(?:[\s>]|[-+*•◦▪‣](?=\s)|\d{1,9}[.)](?=\s))*")
_BULLET = re.compile(r"^(?=[ \t]*[•◦▪‣]\s)", re.MULTILINE)
_HTML_FURNITURE = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|table|pre|h[1-6]|summary|nav)\b.*?(?:</\1>|\Z)"
    rf"|</?(?:div|p|li|[uo]l|figure|figcaption|details|center|section|blockquote|hr){ATTRIBUTES}>",
    re.DOTALL | re.IGNORECASE,
)
_EXERCISE_BOX = re.compile(
    r"<h[1-6]>\s*(?:exercise|aufgabe|übung)[\s\d.]*</h(?s:.{0,20000}?)</div>", re.IGNORECASE
)
_CODE = re.compile(r"[={}<>;_]|\w\(")
_REFERENCE = re.compile(
    r"\[\d+\]\s+[^\W\d][\w'’-]*[,.]\s.*\b(?:19|20)\d\d\b"
    r"|[^\W\d][\w'’ -]{1,30}, (?:[A-Z]\.[ -]?)+(?:,|&|and|et al).{0,400}"
    r"\((?:19|20)\d\d[\w, ]*\)\.(?:\s\w|\Z)"
)
_BACK_MATTER = re.compile(
    r"[\d. ]*(?:references?(?: cited| and notes)?|bibliography|works cited|literature cited"
    r"|literatur(?:verzeichnis)?|quellenverzeichnis|références|bibliographie|referencias"
    r"|acknowledge?ments?|danksagung|funding|authors?['’]?s? contributions?|(?:table of )?contents"
    r"|(?:competing|conflicts? of) interests?|additional information|reporting summary"
    r"|exercises|übungsaufgaben|(?:exercise|aufgabe|übung) \d.*"
    r"|(?:data|code)(?: and code)? (?:availability|accessibility))(?: statement)?:?",
    re.IGNORECASE,
)
_MINOR_WORDS = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the"}
_MINOR_WORDS |= {"to", "vs", "with", "und", "der", "des"}
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W\d_][\w'’-]*")


def markdown_parts(text: str, start: int = 0) -> list[Part]:
    """The parts of Markdown or plain text from `start` on, without code and tables."""
    line_starts = [start, *(start + m.end() for m in re.finditer("\n", text[start:])), len(text)]
    parts: list[Part] = []
    previous = ""
    for token in _PARSER.parse(text[start:]):
        if token.map:
            first, last = (line_starts[line] for line in token.map)
            if token.type == "heading_open":
                words = re.match(r"[\s>]*#*[ \t]*([^\n]*)", text[first:last])
                assert words
                title = re.sub(r"(?:\s#+|\{#[^{}]*\})$", "", words[1].rstrip())
                first += words.start(1)
                parts.append(Part("heading", first, first + len(title)))
            elif token.type == "paragraph_open":
                parts += _lines(
                    text, first, last, "item" if previous == "list_item_open" else "text"
                )
            elif token.type == "html_block":
                parts += _between_tags(text, first, last)
            elif token.type == "code_block" and not _is_code(token.content):
                parts += _lines(text, first, last, "text")
        previous = token.type
    for box in _EXERCISE_BOX.finditer(text):
        first, last = (bisect_left(parts, edge, key=lambda part: part.start) for edge in box.span())
        del parts[first:last]
    return _with_plain_headings(text, parts)


def paragraphs(text: str, parts: Iterable[Part]) -> tuple[Paragraph, ...]:
    """The parts that state something, each under its heading."""
    found: list[Paragraph] = []
    heading = ""
    sentence_open = after_formula = False
    for role, start, end in parts:
        source = text[start:end]
        if role == "heading":
            heading, sentence_open = canonical(plain(source)), False
        elif re.fullmatch(rf"(?:{FORMULA})[.,]?", source):
            # A displayed formula is kept only as a part of the sentence that leads up to it.
            if sentence_open := sentence_open and not text[found[-1].end : start].strip("> \n"):
                found[-1] = found[-1]._replace(end=end)
            after_formula = sentence_open
        elif is_back_matter(heading) or _is_furniture(source):
            sentence_open = False
        else:
            if sentence_open and after_formula and role == "text" and starts_in_lower_case(source):
                start = found.pop().start
            found.append(Paragraph(start, end, heading))
            sentence_open, after_formula = not ends_sentence(source), False
    return tuple(found)


def is_back_matter(heading: str) -> bool:
    return bool(_BACK_MATTER.fullmatch(heading))


def _lines(text: str, start: int, end: int, role: Role) -> Iterator[Part]:
    for run in _BULLET.split(text[start:end]):
        for first, last in unwrapped(run):
            markers = _MARKERS.match(run, first, last)
            assert markers
            if markers.end() < last:
                listed = markers[0].strip("> \t")
                yield Part("item" if listed else role, start + markers.end(), start + last)
        start += len(run)


def _between_tags(text: str, start: int, end: int) -> Iterator[Part]:
    for furniture in _HTML_FURNITURE.finditer(text, start, end):
        yield from _lines(text, start, furniture.start(), "text")
        start = furniture.end()
    yield from _lines(text, start, end, "text")


def _is_code(indented: str) -> bool:
    """Plain text indents its paragraphs too."""
    return bool(_CODE.search(indented)) and not ends_sentence(indented)


def _is_furniture(source: str) -> bool:
    """Link lists, references, bylines, page footers and the like."""
    words = canonical(plain(source))
    return (
        not any(map(str.isalpha, plain(LINK.sub("", source))))
        or bool(_REFERENCE.match(words))
        or (words.count("| ") > 1 and bool(LINK.search(source)) and not ends_sentence(words))
        or (bool(BOILERPLATE.match(words)) and not sentences(source, 0, len(source)))
    )


def _with_plain_headings(text: str, parts: Sequence[Part]) -> list[Part]:
    """Plain text does not mark its headings. In doubt a line is a statement, so none is lost."""
    marked = list(parts)
    for index in reversed(range(len(parts) - 1)):
        part, below = marked[index], marked[index + 1]
        line, following = text[part.start : part.end], text[below.start : below.end]
        if part.role != "text" or len(line) > 150 or ends_sentence(line):
            continue
        words = _WORD.findall(plain(line))
        if not words or re.search(r"[$=<%]|[,;:]\Z|\]\(|\[\[", line):
            continue
        title_case = all(word[0].isupper() or word in _MINOR_WORDS for word in words)
        introduces = below.role != "text" or ends_sentence(following)
        over_long_text = len(words) <= 5 and len(following) > 300
        if (introduces and (title_case or len(words) == 1)) or over_long_text:
            marked[index] = part._replace(role="heading")
    return marked
