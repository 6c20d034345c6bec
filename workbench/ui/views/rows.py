"""How records read in a list."""

from workbench.memory.records import Chunk, Concept, Relation, Source, Span, Statement, title_of
from workbench.memory.store import Store
from workbench.text import counted, shorten
from workbench.ui.theme import colors
from workbench.ui.widgets.markup import link, markdown, muted, plain, tinted

DOT = " · "


def heading(text: str, top: int = 0) -> str:
    return f'<p style="margin-top: {top}px; margin-bottom: 0"><b>{muted(text)}</b></p>'


def details(*parts: str) -> str:
    """A quiet line of HTML parts beneath a text."""
    line = muted(DOT).join(filter(None, parts))
    return f'<p style="margin-top: 3px; margin-bottom: 0"><small>{line}</small></p>' if line else ""


def record_link(store: Store, id: str, width: int = 200) -> str:
    record = store.records.find(id)
    return link(shorten(title_of(record), width), id) if record else muted("(removed)")


def cited(source: Source, width: int = 60) -> str:
    return shorten(source.title, width) + (f" ({source.date})" if source.date else "")


def sources_of(store: Store, spans: tuple[Span, ...]) -> list[Source]:
    versions = dict.fromkeys(span.version_id for span in spans)
    return list(dict.fromkeys(map(store.sources.of_version, versions)))


def chunk_html(store: Store, id: str, *, with_concept: bool = False) -> str:
    chunk = store.records.find(id)
    if not isinstance(chunk, Chunk):
        return ""
    dates = (("from", chunk.valid_from), ("until", chunk.valid_until))
    return markdown(chunk.text) + details(
        record_link(store, chunk.concept_id) if with_concept else "",
        standing(chunk),
        muted(chunk.kind) if chunk.kind != "fact" and (chunk.is_claim or with_concept) else "",
        muted(_provenance(store, chunk)),
        *(muted(f"{word} {date}") for word, date in dates if date),
        muted("like ") + record_link(store, chunk.analog_id) if chunk.analog_id else "",
        muted("answered by ") + record_link(store, chunk.answer_id, 60) if chunk.answer_id else "",
        muted("locked") if chunk.locked else "",
    )


def standing(chunk: Chunk) -> str:
    c = colors()
    if chunk.standing in ("disputed", "unsupported"):
        return tinted(f"! {chunk.standing}{f': {chunk.flag}' if chunk.flag else ''}", c.bad)
    if chunk.flag:
        return tinted(f"! {chunk.flag}", c.warning)
    return tinted("✓ supported", c.good) if chunk.standing == "supported" else ""


def relation_html(store: Store, relation: Relation, here: str = "") -> str:
    subject, object = (
        plain(store.records.get(Concept, id).name) if id == here else record_link(store, id)
        for id in (relation.subject_id, relation.object_id)
    )
    arrow = muted(" → ")
    kind = muted(relation.type, small=True)
    return f"{subject}{arrow}{plain(relation.label)}{arrow}{object} &nbsp; {kind}"


def statement_origin(store: Store, statement: Statement) -> str:
    sources = sources_of(store, statement.spans)
    named = [link(shorten(s.title), s.id) + muted(f", {s.date or 'undated'}") for s in sources[:3]]
    return details(muted(statement.concept), *(named or [muted("no source")]))


def _provenance(store: Store, chunk: Chunk) -> str:
    if sources := sources_of(store, store.tree.spans(chunk.id)):
        return cited(sources[0], 45) + (f" and {len(sources) - 1} more" if sources[1:] else "")
    if chunk.origin == "derived":
        premises = len(store.tree.premises(chunk.id))
        return f"derived from {counted(premises, 'chunk')}" if premises else "derived"
    return "written by hand" if chunk.origin == "hand" else ""
