"""The pages in their folders, beside the one that is open."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.answers import pages
from workbench.memory.records import Page
from workbench.ui.places import Location, View
from workbench.ui.session import Touched
from workbench.ui.theme import colors
from workbench.ui.views.answers_page import PagePane
from workbench.ui.widgets.basic import button, column, framed, scaled, split, tooltip
from workbench.ui.widgets.empty import OrEmpty
from workbench.ui.window import Window

_ID = Qt.ItemDataRole.UserRole
_BADGES = {"stale": "stale", "unwritten": "unwritten", "refresh to review": "to review"}


class PagesView(View):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._store = window, window.session.store
        self._listed: list[tuple[str, str, str]] | None = None
        self._items: dict[str, QTreeWidgetItem] = {}  # By page id.
        self._open = ""
        self._unread: dict[str, None] = {}  # Pages whose state is out of date, most urgent last.
        self._reading = False
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(14)
        self.tree.setAccessibleName("Pages")
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.tree.currentItemChanged.connect(self._chosen)
        self.setFocusProxy(self.tree)
        self.pane = PagePane(window)
        self.pane.refreshed.connect(lambda: self._read(*self._items))
        self._page = OrEmpty(self.pane)
        self._page.explain("")
        listing = framed(column(self.tree, button("New page…", self._new), margin=8))
        self._body = OrEmpty(split("pages", (listing, 260), (self._page, 770)))
        self.setLayout(column(self._body))

    def display(self, target: Any) -> None:
        self._list()
        self._select(target or self._open)
        self._read(*self._items)

    def refresh(self, touched: Touched) -> None:
        if touched.any(Page):
            self._list()
            self._select(self._open)
        self._read(*self._items if touched else ())

    def leave(self) -> None:
        self.pane.save()

    def _new(self) -> None:
        self._window.trigger("new-page")

    def _list(self) -> None:
        everything = pages.all_pages(self._store)
        listed = [(page.id, page.folder, page.name) for page in everything]
        if listed == self._listed:
            return
        self._listed, self._items = listed, {}
        with QSignalBlocker(self.tree):
            self.tree.clear()
            folders = {"": self.tree.invisibleRootItem()}
            for page in everything:
                item = self._items[page.id] = QTreeWidgetItem(
                    _folder(folders, page.folder), [page.name]
                )
                item.setData(0, _ID, page.id)
                item.setToolTip(0, tooltip(page.name))
            self.tree.expandAll()
        if listed:
            self._body.fill()
        else:
            text = "A page is a standing question whose cited answer is kept up to date."
            self._body.explain("No pages yet", text, ("New page…", self._new))

    def _select(self, id: str) -> None:
        self._open = id if id in self._items else next(iter(self._items), "")
        if self._open:
            with QSignalBlocker(self.tree):
                self.tree.setCurrentItem(self._items[self._open])

    def _chosen(self, item: QTreeWidgetItem | None) -> None:
        if item and (id := item.data(0, _ID)):
            self._window.navigator.go(Location("pages", id), replace=True)

    def _read(self, *ids: str) -> None:
        """One page at a time, the open one first: its scope may be the whole memory."""
        self._unread.pop(self._open, None)
        self._unread |= dict.fromkeys(id for id in ids if id != self._open) | {self._open: None}
        self._read_next()

    def _read_next(self) -> None:
        if self._reading or not self._unread:
            return
        id, store = self._unread.popitem()[0], self._store
        self._reading = True
        self._window.session.read(
            lambda: [pages.view(store, page) for page in store.records.many(Page, [id])]
        ).then(self._show, self._failed)

    def _show(self, views: list[pages.PageView]) -> None:
        self._reading = False
        for view in views:
            if item := self._items.get(view.page.id):
                item.setText(1, _BADGES.get(view.state, ""))
                item.setForeground(1, QColor(colors().accent if view.waiting else colors().warning))
            if view.page.id == self._open:
                self.pane.present(view)
                self._page.fill()
        self._read_next()

    def _failed(self, error: Exception) -> None:
        self._reading = False
        self._window.show_error(error)


def _folder(folders: dict[str, QTreeWidgetItem], path: str) -> QTreeWidgetItem:
    if path not in folders:
        parent, _, name = path.rpartition("/")
        folders[path] = QTreeWidgetItem(_folder(folders, parent), [name])
        folders[path].setFont(0, scaled(1))
    return folders[path]
