"""Text to Qt's rich text. Nothing here lets markup through, and nothing is ever loaded."""

import re
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import quote

from workbench.ui.theme import colors

if TYPE_CHECKING:
    from markdown import Markdown

_MAYBE_MARKDOWN = re.compile(r"[*`$\\\n]|\]\(|(?<!\w)_")
_FORMULA = r"(\$\$.+?\$\$|\$(?=\S)[^$\n]+?(?<=\S)\$(?!\d)|\\\(.+?\\\)|\\\[.+?\\\])"
# Marks count only around whole words, so that 2*a*b, x**2 and a_i stay as they are.
_EMPHASIS = r"(?<![^\s(“\"])({0})(?=[^\s*_])(.+?)(?<=[^\s*_])\1(?![^\s.,;:!?)”\"])"
_WEB_LINK = r"(?<!!)\[([^\]\n]+)\]\((https?://[^\s()\"<>]+)\)"
_AMPERSAND = "\ufdd0"  # A noncharacter. The library would let "&lt;" through as an entity.


def plain(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def tinted(text: str, color: str, *, small: bool = False) -> str:
    span = f'<span style="color: {color}">{plain(text)}</span>'
    return f"<small>{span}</small>" if small else span


def muted(text: str, *, small: bool = False) -> str:
    return tinted(text, colors().muted, small=small)


def link(text: str, target: str) -> str:
    """`target` is a record's id or a word of your own. `linked` hands it back on a click."""
    style = f"color: {colors().accent}; text-decoration: none"
    return f'<a href="go:{quote(target)}" style="{style}">{plain(text)}</a>'


@lru_cache(maxsize=1000)
def markdown(text: str) -> str:
    """Emphasis, code, lists and web links are rendered; all else shows as typed."""
    if not _MAYBE_MARKDOWN.search(text):
        return plain(text)
    html = _converter().reset().convert(text.replace("&", _AMPERSAND)).replace(_AMPERSAND, "&amp;")
    return (
        html[3:-4]
        if html.startswith("<p>") and html.count("<p>") == 1 and html.endswith("</p>")
        else html
    )


@cache
def _converter() -> "Markdown":
    from xml.etree.ElementTree import Element

    from markdown import Markdown
    from markdown.inlinepatterns import InlineProcessor, SimpleTagInlineProcessor
    from markdown.util import AtomicString

    class Literal(InlineProcessor):
        def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int]:  # type: ignore[override]
            element = Element("a", href=m[2]) if m.lastindex == 2 else Element("code")
            element.text = AtomicString(m[1])
            return element, m.start(), m.end()

    converter = Markdown(extensions=["fenced_code", "sane_lists", "nl2br"])
    converter.preprocessors.deregister("html_block")
    for name in ("code", "hashheader", "setextheader", "hr", "quote", "reference"):
        converter.parser.blockprocessors.deregister(name)
    code, line_break = converter.inlinePatterns["backtick"], converter.inlinePatterns["nl"]
    converter.inlinePatterns = type(converter.inlinePatterns)()
    patterns = (
        Literal(_FORMULA),
        code,
        Literal(_WEB_LINK),
        SimpleTagInlineProcessor(_EMPHASIS.format(r"\*\*"), "strong"),
        SimpleTagInlineProcessor(_EMPHASIS.format("[*_]"), "em"),
        line_break,
    )
    for rank, pattern in enumerate(patterns):
        converter.inlinePatterns.register(pattern, str(rank), -rank)
    converter.treeprocessors["inline"].inlinePatterns = converter.inlinePatterns  # type: ignore[attr-defined]
    return converter
