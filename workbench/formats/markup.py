"""Inline Markdown and HTML, taken out of prose without losing each character's place."""

import html
import re
from collections.abc import Iterator

# Pandoc's rule tells $x$ from prices: no space inside the dollars, and no digit after them.
FORMULA = (
    r"\$\$[^$]{1,4000}\$\$|(?<![\\$])\$(?=\S)[^$]{1,1000}(?<=\S)\$(?!\d)"
    r"|\\\((?s:.{1,1000}?)\\\)|\\begin\{(?:equation|align)\*?\}(?s:.{1,4000}?)\\end\{\w+\*?\}"
)
ATTRIBUTES = r"""(?:\s+[\w-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>]+))*\s*/?"""
_TARGET = r"\((?:[^()]|\([^()]*\)){0,2000}\)"
_LABEL = r"(?:[^\[\]]|\[[^\[\]]*\]){1,1000}"
LINK = re.compile(
    rf"\[{_LABEL}\]{_TARGET}|\[\[[^\[\]]+\]\]|<a\s[^<>]*>.{{0,1000}}?</a>|https?://\S+", re.DOTALL
)
_TAGS = "a|abbr|b|cite|code|del|em|font|i|img|ins|kbd|mark|s|small|span|strong|sub|sup|u"

# A group named `inner…` holds more markup, `literal…` holds none, and the rest is dropped.
_MARKUP = re.compile(
    "|".join(
        [
            rf"(?P<literal_formula>{FORMULA})",
            r"(?P<ticks>`{1,3})(?P<literal_code>[^`]+)(?P=ticks)",
            r"<(?P<literal_address>https?://[^\s<>]+)>",
            r"(?P<literal_url>https?://[^\s<>\[\]]+)",
            r"\\(?P<literal_mark>[\\*_`#|$<>\[\]~])",
            rf"!\[\[[^\[\]]*\]\]|!\[[^\[\]]*\]{_TARGET}(?:\{{[^{{}}]*\}})?",
            r"\[\^[^\[\]\s]+\]:?|\[![A-Za-z]+\][+-]?|\A\[[ xX]\]\s|<!--.{0,5000}?-->",
            r"\[\[[^\[\]|]*\|(?P<inner_alias>[^\[\]]+)\]\]",
            r"\[\[(?!\d)(?:[^\[\]/]*/)*(?P<literal_note>[^\[\]#]+)(?:#[^\[\]]*)?\]\]",
            rf"(?<!\w)\[(?P<inner_label>{_LABEL})\](?:{_TARGET}|\{{[.#][^{{}}]*\}})",
            r"(?<![\w*])(?P<stars>\*{1,3})(?=[^\s*])(?P<inner_star>.{1,1000}?)"
            r"(?<=[^\s*])(?P=stars)(?![\w*])",
            r"(?<!\w)(?P<marks>_{1,2}|==|~~)(?=[^\s_=])(?P<inner_marked>.{1,1000}?)"
            r"(?<=\S)(?P=marks)(?!\w)",
            r"(?P<power><sup>)(?=[-−+]?\w{1,4}</sup>)",
            rf"</?(?:{_TAGS}){ATTRIBUTES}>",
            r"(?P<gap><br\s*/?>|\\?\n[ \t]*(?:>[ \t]*)+|\\\n)",
            r"(?P<entity>&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[\da-fA-F]{1,6});)",
        ]
    ),
    re.DOTALL,
)


def plain(source: str) -> str:
    return "".join(text for _, _, text in _pieces(source, 0))


def plain_with_places(source: str) -> tuple[str, list[tuple[int, int]]]:
    """The plain text, and for each of its characters the range of `source` that it stands for."""
    texts: list[str] = []
    places: list[tuple[int, int]] = []
    for start, end, text in _pieces(source, 0):
        texts.append(text)
        if len(text) == end - start:
            places += zip(range(start, end), range(start + 1, end + 1), strict=True)
        else:
            places += [(start, end)] * len(text)
    return "".join(texts), places


def _pieces(source: str, offset: int) -> Iterator[tuple[int, int, str]]:
    done = 0
    for match in _MARKUP.finditer(source):
        yield offset + done, offset + match.start(), source[done : match.start()]
        done = match.end()
        if not (group := match.lastgroup):
            continue
        start, end = offset + match.start(group), offset + match.end(group)
        if group.startswith("inner"):
            yield from _pieces(match[group], start)
        elif group == "entity":
            yield start, end, html.unescape(match[group])
        else:
            yield start, end, {"gap": " ", "power": "^"}.get(group, match[group])
    yield offset + done, offset + len(source), source[done:]
