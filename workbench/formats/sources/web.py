"""Saved web pages, and the HTML that Word files are turned into."""

import re
import warnings
from collections.abc import Iterator

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.document import Document
from workbench.formats.sources.paper import Block, Details, assembled, date_in, doi_in, raised
from workbench.formats.wrapping import ends_sentence
from workbench.text import canonical

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {"p", "div", "li", "ul", "ol", "dl", "dt", "dd", "blockquote", "section"}
_BLOCKS |= {"article", "main", "header", "td", "tr", "center", "details", "summary", "hr"}
_OFTEN_UNCLOSED = {"p", "li", "dt", "dd", "td", "tr"}
_UNREAD = {"head", "title", "script", "style", "noscript", "template", "nav", "footer", "aside"}
_UNREAD |= {"pre", "figure", "svg", "button", "select", "textarea", "label", "dialog", "iframe"}
_NAMED_FREELY = _HEADINGS | {"a", "html", "body"}  # Their classes and ids tell nothing of them.
_UNREAD_ROLES = {"navigation", "banner", "contentinfo", "complementary", "doc-bibliography"}
_UNREAD_CLASSES = re.compile(
    r"references?|bibliography|ref-?list|toc|sidebar|navbox|breadcrumbs?|cookie[\w-]*|headerlink"
    r"|mw-editsection|katex-html|unread"
)


def read_html(data: bytes) -> Document:
    page = parsed(data)

    def meta(*names: str) -> list[str]:
        tags = page.find_all("meta", content=True)
        found = [(str(t.get("name") or t.get("property")).lower(), str(t["content"])) for t in tags]
        lists = ([canonical(value) for key, value in found if key == name] for name in names)
        return next(filter(None, lists), [""])

    title = meta("citation_title", "dc.title", "og:title")[0]
    details = Details(
        title=title or canonical(page.title.get_text() if page.title else ""),
        authors=tuple(filter(None, meta("citation_author", "dc.creator", "author"))),
        citation=doi_in(meta("citation_doi", "dc.identifier")[0]),
        date=date_in(
            meta("citation_publication_date", "citation_date", "dc.date", "article:published_time")[
                0
            ]
        ),
    )
    articles = page.find_all("article")
    main = page.select_one("main, [role=main]") or (articles[0] if len(articles) == 1 else page)
    return assembled(blocks_in(main), details)


def parsed(markup: bytes | str) -> BeautifulSoup:
    try:
        # It warns of pages that look like XML or like a file name, and reads them all the same.
        with warnings.catch_warnings(action="ignore"):
            return BeautifulSoup(markup, "html.parser")
    except ParserRejectedMarkup as error:
        raise InvalidInput("it is damaged, or not HTML.") from error


def blocks_in(root: Tag) -> Iterator[Block]:
    collector = _Collector()
    collector.visit(root)
    collector.close(root)
    return iter(collector.blocks)


class _Collector:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._linked = self._bold = 0  # How many characters of the open block are so.

    def visit(self, root: Tag) -> None:
        """Without recursion, since the parser nests every <p> and <li> that is left unclosed."""
        stack: list[tuple[Iterator[PageElement], int]] = [(root.children, 0)]
        while stack:
            children, depth = stack[-1]
            if (child := next(children, None)) is None:
                stack.pop()
            elif isinstance(child, Tag) and not _is_unread(child):
                depth += child.name not in _OFTEN_UNCLOSED
                files.within(files.MAX_NESTING, depth, "or more levels of nesting")
                stack.append((self._contents(child), depth))
            elif isinstance(child, NavigableString) and not isinstance(child, PreformattedString):
                self._pieces.append(str(child))

    def close(self, tag: Tag) -> None:
        text = canonical(files.normalized("".join(self._pieces)).replace("\xad", ""))
        length = len(text.replace(" ", ""))
        if text:
            is_bold_line = self._bold >= length and length < 100 and not ends_sentence(text)
            if tag.name in _HEADINGS or is_bold_line:
                self.blocks.append(Block("heading", text))
            elif self._linked > 0.8 * length:
                self.blocks.append(Block("aside", text))
            else:
                self.blocks.append(Block("item" if tag.name == "li" else "text", text))
        self._pieces, self._linked, self._bold = [], 0, 0

    def _contents(self, tag: Tag) -> Iterator[PageElement]:
        if tag.name == "math":
            self._pieces.append(_formula(tag))
        elif tag.name == "sup":
            after = tag.next_sibling.get_text() if tag.next_sibling else ""
            self._pieces.append(raised("".join(self._pieces[-3:]), tag.get_text(), after))
        elif tag.name == "br":
            self._pieces.append(" ")
        elif tag.name in _BLOCKS:
            self.close(tag.parent or tag)
            yield from tag.children
            self.close(tag)
        else:
            start = len(self._pieces)
            yield from tag.children
            length = len("".join("".join(self._pieces[start:]).split()))
            self._linked += length if tag.name == "a" and tag.has_attr("href") else 0
            self._bold += length if tag.name in ("b", "strong") else 0


def _is_unread(tag: Tag) -> bool:
    names = [*tag.get_attribute_list("class"), *tag.get_attribute_list("id")]
    # A table of data holds few words in a cell; one that only lays out a page holds many.
    return (
        tag.name in _UNREAD
        or tag.has_attr("hidden")
        or tag.get("role") in _UNREAD_ROLES
        or (
            tag.name not in _NAMED_FREELY
            and any(_UNREAD_CLASSES.fullmatch(name) for name in names if name)
        )
        or (tag.name == "table" and all(len(text) < 200 for text in tag.stripped_strings))
    )


def _formula(math: Tag) -> str:
    tex = math.find("annotation", encoding="application/x-tex")
    source = canonical(str(math.get("alttext") or (tex or math).get_text()))
    return f"${source}$" if source else ""
