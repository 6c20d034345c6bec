"""One self-contained page. It has no script, and every text in it is escaped."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby

from workbench.formats.exports import seal, wording
from workbench.formats.exports.snapshot import Snapshot
from workbench.memory.records import Chunk, Concept, Page
from workbench.text import shorten

_HEAD = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; }
body { font: 1rem/1.55 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto; padding: 1rem; }
section { border-top: 1px solid silver; margin-top: 2rem; }
li, p { overflow-wrap: anywhere; unicode-bidi: plaintext; white-space: pre-line; }
li { margin: .3rem 0; }
a { text-decoration: none; }
blockquote { border-left: 3px solid silver; margin-left: 0; padding-left: 1rem; }
.remark { font-size: .9rem; margin: .2rem 0; opacity: .8; }
:target { outline: 2px solid orange; }
</style>"""


class _Writer:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._sources = wording.bibliography(snapshot)
        self._numbers = {source.id: number for number, source in enumerate(self._sources, 1)}

    def lines(self) -> Iterator[str]:
        snapshot, title = self._snapshot, escape(self._snapshot.title)
        yield f"{_HEAD}\n<title>{title}</title>\n</head>\n<body>\n<h1>{title}</h1>"
        yield f"<p>{wording.totals(snapshot)}. {wording.LEGEND}</p>"
        for entry in snapshot.guidance:
            yield f"<p><b>{entry.role.capitalize()}:</b> {escape(entry.text)}</p>"
        yield from self._contents()
        for heading, items in wording.loose_ends(snapshot).items():
            yield f"<h2>{heading}</h2>"
            cited = ((self._with_links(c.text, [c.concept_id]) for c in item) for item in items)
            yield from _list(map("<br><i>Conflicts with:</i> ".join, cited))
        for concept in snapshot.concepts.values():
            yield from _section(concept, concept.description, self._concept(concept))
        for page in snapshot.pages:
            yield from _section(page, page.question, self._page(page))
        if self._sources:
            yield from ("<section><h2>Sources</h2><ol>", *self._references(), "</ol></section>")
        yield f"</body>\n{seal.COMMENT}\n</html>\n"

    def _contents(self) -> Iterator[str]:
        yield "<nav><ul>"
        links = [(depth, _link(c.id, c.name)) for depth, c in self._snapshot.walk()]
        for depth, link in links + [(0, _link(p.id, p.name)) for p in self._snapshot.pages]:
            yield f'<li style="margin-left: {min(depth, 12) * 24}px">{link}</li>'
        yield "</ul></nav>"

    def _concept(self, concept: Concept) -> Iterator[str]:
        snapshot = self._snapshot
        remarks = (*wording.other_names(concept), *wording.about_concept(snapshot, concept))
        yield from map(self._remark, remarks)
        yield from _list(map(self._chunk, snapshot.chunks_in[concept.id]))
        if relations := snapshot.relations_from[concept.id]:
            yield "<h3>Relations</h3>"
            yield from _list(
                f"{escape(r.label)} {self._with_links('', [r.object_id])} ({r.type})"
                for r in relations
            )

    def _chunk(self, chunk: Chunk) -> str:
        kind = "" if chunk.kind == "fact" else f"<b>{chunk.kind.capitalize()}:</b> "
        marks = "".join(
            f' <a href="#{escape(id)}" title="{escape(shorten(text, 500))}">'
            f"[{self._numbers[id]}{f', p. {page}' if page else ''}]</a>"
            for id, page, text in self._snapshot.quotes[chunk.id]
        )
        remarks = map(self._remark, wording.about_chunk(self._snapshot, chunk))
        return kind + escape(chunk.text) + marks + "".join(remarks)

    def _page(self, page: Page) -> Iterator[str]:
        for section, blocks in groupby(self._snapshot.blocks[page.id], lambda b: b.section):
            if section:
                yield f"<h3>{escape(section)}</h3>"
            for block in blocks:
                concept_ids = wording.behind(self._snapshot, block)
                yield f"<p>{self._with_links(block.text, concept_ids)}</p>"

    def _references(self) -> Iterator[str]:
        for source in self._sources:
            address = escape(wording.address(source))
            link = f' <a href="{address}">{address}</a>' if address else ""
            text = escape(wording.reference(source, full=True))
            yield f'<li id="{escape(source.id)}">{text}{link}</li>'

    def _remark(self, remark: wording.Remark) -> str:
        body = self._with_links(remark.text, remark.concept_ids)
        return f'<p class="remark"><i>{remark.label}:</i> {body}</p>'

    def _with_links(self, text: str, concept_ids: Iterable[str]) -> str:
        links = ", ".join(_link(id, self._snapshot.name(id)) for id in concept_ids)
        return f"{escape(text)} ({links})" if text and links else escape(text) or links


def web_page(snapshot: Snapshot) -> str:
    return seal.sealed("\n".join(_Writer(snapshot).lines()))


def _section(record: Concept | Page, lead: str, body: Iterable[str]) -> Iterator[str]:
    yield f'<section><h2 id="{escape(record.id)}">{escape(record.name)}</h2>'
    if lead:
        yield f"<blockquote>{escape(lead)}</blockquote>"
    yield from (*body, "</section>")


def _list(items: Iterable[str]) -> Iterator[str]:
    yield from ("<ul>", *(f"<li>{item}</li>" for item in items), "</ul>")


def _link(id: str, name: str) -> str:
    return f'<a href="#{escape(id)}">{escape(name)}</a>'
