"""All sources, beside the one that is open."""

from functools import partial
from pathlib import PurePath

from PySide6.QtWidgets import QLineEdit

from workbench.memory.records import Source, Span
from workbench.text import counted, shorten
from workbench.ui.places import View
from workbench.ui.session import Touched
from workbench.ui.theme import colors
from workbench.ui.views.rows import details
from workbench.ui.views.source_page import SourcePage
from workbench.ui.widgets.basic import action_button, column, framed, split
from workbench.ui.widgets.empty import OrEmpty
from workbench.ui.widgets.markup import muted, plain, tinted
from workbench.ui.widgets.rich_list import RichList
from workbench.ui.window import Window


class SourcesView(View):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._store = window, window.session.store
        self._sources: dict[str, Source] = {}
        self.filter = QLineEdit(placeholderText="Title, author or tag", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter the sources")
        self.list = RichList("Sources", self._render)
        self.page = SourcePage(window)
        add = action_button(window.registry["ingest"], "Add sources…")
        left = framed(column(self.filter, self.list, add, margin=10))
        left.setMinimumWidth(170)
        self._whole = OrEmpty(split("sources", (left, 260), (self.page, 770)), self.list)
        self.setLayout(column(self._whole))
        self.setFocusProxy(self._whole)
        self.filter.textChanged.connect(self._list)
        self.list.selected.connect(self._picked)
        window.offer_context_menu(self.list)

    def display(self, target: str | Span | None) -> None:
        if target:
            self.filter.clear()
        if isinstance(target, Span):
            self.page.load(self._store.sources.of_version(target.version_id), target.version_id)
        elif target:
            self.page.load(self._store.records.get(Source, target))
        self._load(keep_removed=bool(target))
        if isinstance(target, Span):
            self.page.text.select_range(target.start, target.end)
            self.page.text.setFocus()

    def refresh(self, touched: Touched) -> None:
        self._load(keep_removed=False)

    def leave(self) -> None:
        self.page.form.save()

    def has_selected_text(self) -> bool:
        return self.page.text.textCursor().hasSelection()

    def on_page(self, method: str) -> None:
        getattr(self.page, method)()

    def _load(self, *, keep_removed: bool) -> None:
        self._sources = {source.id: source for source in self._store.sources.all()}
        if keep_removed and self.page.source:  # A statement in the queue may still cite it.
            self._sources.setdefault(self.page.source.id, self.page.source)
        if not self._sources:
            self.page.load(None)
            run = self._window.trigger
            steps = (
                ("Add sources…", partial(run, "ingest")),
                ("Paste text…", partial(run, "paste-text")),
            )
            self._whole.explain(
                "No sources yet", "Drop papers, notes or a folder on this window.", *steps
            )
            return
        self._whole.fill()
        shown = self.page.source and self._sources.get(self.page.source.id)
        self.page.load(source := shown or next(iter(self._sources.values())))
        self._list()
        if self.list.selected_keys() != [source.id]:
            self.list.select(source.id)
        self._window.select([source.id])

    def _list(self) -> None:
        wanted = self.filter.text().casefold().split()

        def matches(source: Source) -> bool:
            known = " ".join((source.title, source.date, *source.authors, *source.tags)).casefold()
            return all(word in known for word in wanted)

        self.list.blockSignals(True)
        self.list.set_keys([id for id, source in self._sources.items() if matches(source)])
        self.list.blockSignals(False)

    def _picked(self) -> None:
        for id in self.list.selected_keys():
            if not self.page.source or id != self.page.source.id:
                self.page.load(self._sources[id])
            self._window.select([id])

    def _render(self, id: str) -> str:
        if not (source := self._sources.get(id)):
            return ""
        chunks, unread = self._window.session.browsing.source_tally(id)
        return plain(shorten(source.title, 120)) + details(
            source.date and muted(source.date),
            muted(PurePath(source.origin).name) if source.origin else "",
            muted("removed" if source.removed else counted(chunks, "chunk")),
            tinted("not fully read", colors().warning) if unread else "",
        )
