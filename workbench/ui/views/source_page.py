"""One source: its citation, and its text with what became of each part."""

import os
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox, QWidget

from workbench.memory import curation
from workbench.memory.edits import Create
from workbench.memory.records import Chunk, Concept, Evidence, Source, Span, Version
from workbench.memory.sources import Passage, page_of
from workbench.text import counted, shorten
from workbench.ui.choosing import choose_chunk, choose_concept
from workbench.ui.features.ingest import resume
from workbench.ui.theme import colors
from workbench.ui.views.echoes import point_out_echoes
from workbench.ui.views.rows import record_link
from workbench.ui.widgets.basic import action_button, button, column, row, scaled
from workbench.ui.widgets.form import Form
from workbench.ui.widgets.markup import link, muted, plain, tinted
from workbench.ui.widgets.rich import RichLabel
from workbench.ui.widgets.source_text import SourceText
from workbench.ui.window import Window

_CITATION = (
    [("authors", "Authors", "None; use semicolons")],
    [("citation", "DOI or key", "None"), ("date", "Date", "YYYY or YYYY-MM-DD")],
    [("origin", "File", "Where it was read from"), ("tags", "Tags", "None; use commas")],
)


class SourcePage(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._store = window, window.session.store
        self.source: Source | None = None
        self._version: Version | None = None
        self._evidence: list[Evidence] = []
        self._unread: list[Passage] = []
        self.form = Form(window.session, self)
        self.text, self.legend, self.here = SourceText(), RichLabel(), RichLabel()
        self.versions = QComboBox()
        self.versions.setAccessibleName("Version")
        self.original = button("Open original", self._open_original, "quiet")
        title = self.form.field("title", "Title")
        title.setFont(scaled(1.45))
        remove = action_button(window.registry["remove-source"], "Remove…", "quiet")
        head = column(
            row(title, self.versions, self.original, remove), self.form.grid(*_CITATION), spacing=0
        )
        make, attach = (window.registry[name] for name in ("quote", "attach"))
        foot = row(
            6,
            self.here,
            None,
            action_button(make, "Make a chunk…"),
            action_button(attach, "Attach to a chunk…"),
        )
        foot.setStretch(1, 100)
        self.setLayout(column(head, row(6, self.legend, spacing=0), self.text, foot, margin=14))
        window.registry.bind("source", self.text)
        self.text.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.text.customContextMenuRequested.connect(self._menu)
        self.text.selectionChanged.connect(window.registry.update)
        self.text.cursorPositionChanged.connect(self._show_here)
        self.form.done.connect(self.text.setFocus)
        self.here.linked.connect(window.go)
        self.legend.linked.connect(self._read)
        self.versions.activated.connect(lambda: self.load(self.source, self.versions.currentData()))

    def load(self, source: Source | None, version_id: str = "") -> None:
        self.source = source
        self.form.show(source)
        if not source:
            return
        versions = {version.id: version for version in self._store.sources.versions(source.id)}
        before = self._version.id if self._version else ""
        self._version = versions.get(version_id or before) or next(
            reversed(versions.values()), None
        )
        id = self._version.id if self._version else ""
        if id != before or self.text.document().isEmpty():
            self.text.show_text(self._store.sources.text(id))
        self.versions.clear()
        for number, version in enumerate(versions.values(), 1):
            self.versions.addItem(f"Version {number}, {version.stored_at[:10]}", version.id)
        self.versions.setCurrentIndex(self.versions.findData(id))
        self.versions.setVisible(len(versions) > 1)
        self.original.setVisible(bool(source.origin))
        self._evidence = self._store.records.where(Evidence, version_id=id)
        self._unread = [p for p in self._store.sources.passages(id) if p.state != "read"]
        self._mark()
        self._show_here()

    def quote(self) -> None:
        span = self._span()

        def create(concept: Concept) -> None:
            text = self._window.memory.source_wording([span]) or self._store.sources.quote(span)
            chunk = Chunk(concept_id=concept.id, text=text, origin="source", standing="supported")
            edits = [Create(concept), *curation.new_chunk(chunk, [span])]
            job = self._window.session.edit(f"Add “{shorten(text, 40)}”", edits)
            job.then(lambda _: point_out_echoes(self._window, chunk.id))

        choose_concept(self._window, "Make a chunk in", create)

    def attach(self) -> None:
        span = self._span()

        def attach_to(chunk: Chunk) -> None:
            label = f"Add evidence for “{shorten(chunk.text, 40)}”"
            self._window.session.edit(label, curation.support(chunk.id, [span]))

        choose_chunk(self._window, "Attach to", self._store.sources.quote(span)[:1000], attach_to)

    def _span(self) -> Span:
        assert self._version
        span = Span(self._version.id, *self.text.selected_range())
        text = self._store.sources.quote(span)
        start = span.end - len(text.lstrip())
        return span._replace(start=start, end=start + len(text.strip()))

    def _mark(self) -> None:
        c = colors()
        failed = [passage for passage in self._unread if passage.state == "failed"]
        marks = [
            (p.start, p.end, c.removed if p.state == "failed" else c.hover) for p in self._unread
        ]
        waiting = self._proposed_spans()
        marks += [(span.start, span.end, c.selected) for span in waiting]
        self.text.mark([*marks, *((e.start, e.end, c.highlight) for e in self._evidence)])
        chunks = counted(len({evidence.chunk_id for evidence in self._evidence}), "chunk")
        parts = [
            _swatch(f"became {chunks}", c.highlight),
            *([_swatch("in review", c.selected)] if waiting else []),
        ]
        if failed:
            parts.append(
                _swatch(f"the model failed at {counted(len(failed), 'passage')}", c.removed)
            )
        if unread := len(self._unread) - len(failed):
            parts.append(_swatch(f"{counted(unread, 'passage')} unread", c.hover))
        parts.append(muted("unmarked: passed over"))
        if self._unread:
            parts += [
                link("Retry" if failed else "Read on", "rest"),
                link("Read on verbatim", "verbatim"),
            ]
        else:
            parts.append(link("Read again", "again"))
        self.legend.show_html(" &nbsp; ".join(parts))

    def _proposed_spans(self) -> set[Span]:
        if not self.source or not self._version:
            return set()
        queue = self._store.queue
        lines = (
            line
            for id in queue.ids(source_id=self.source.id)
            for line in queue.lines_as_proposed(id)
        )
        return {
            span for line in lines for span in line.spans if span.version_id == self._version.id
        }

    def _read(self, how: str) -> None:
        if self.source:
            resume(self._window, self.source.id, verbatim=how == "verbatim", again=how == "again")

    def _show_here(self) -> None:
        at = self.text.selected_range()[0]
        ids = [
            evidence.chunk_id for evidence in self._evidence if evidence.start <= at < evidence.end
        ]
        errors = [p.error for p in self._unread if p.start <= at < p.end and p.error]
        if ids:
            self.here.show_html(muted("Became ") + record_link(self._store, ids[0], 90))
        elif errors:
            self.here.show_html(tinted(shorten(errors[0], 160), colors().warning))
        else:
            self.here.show_html(muted("Select text to keep it."))

    def _menu(self, point: QPoint) -> None:
        menu = self.text.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addSeparator()
        menu.addActions(self.text.actions())
        menu.popup(self.text.mapToGlobal(point))

    def _open_original(self) -> None:
        from workbench.formats.readers import SUFFIXES

        assert self.source
        origin = self.source.origin
        if origin.startswith(("http://", "https://")):
            url = QUrl(origin)
        elif not os.path.isfile(origin):  # noqa: PTH113 (unlike Path's, it never raises)
            self._window.toast(f"There is no file at {origin} any more. Its text is kept here.")
            return
        else:
            # A memory may come from anyone, so only documents are opened, never programs.
            path = Path(origin).resolve()
            url = QUrl.fromLocalFile(path if path.suffix.lower() in SUFFIXES else path.parent)
        if self._version and (page := page_of(self._version, self.text.selected_range()[0])):
            url.setFragment(f"page={page}")
        QDesktopServices.openUrl(url)


def _swatch(text: str, color: str) -> str:
    return f'<span style="background: {color}">&nbsp;{plain(text)}&nbsp;</span>'
