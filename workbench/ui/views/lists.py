"""Lists of chunks from all over the memory, with the evidence for the selected one."""

from typing import Any

from PySide6.QtWidgets import QWidget

from workbench.memory.records import Chunk
from workbench.ui.places import View
from workbench.ui.session import Touched
from workbench.ui.views.inspector import Inspector
from workbench.ui.views.rows import chunk_html
from workbench.ui.widgets.basic import Elided, action_button, column, framed, label, row, split
from workbench.ui.widgets.empty import OrEmpty, Step
from workbench.ui.widgets.rich_list import RichList
from workbench.ui.window import Window


class ListView(View):
    """Subclasses say what is listed, why nothing is, and which actions get a button."""

    TITLE = ""
    ABOUT = ""
    BUTTONS: tuple[tuple[str, str], ...] = ()  # An action's name, and its text.

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._store = window, window.session.store
        self.title, self.about = Elided(self.TITLE, "title"), label(self.ABOUT, "muted", wrap=True)
        self.list = RichList(self.TITLE, self.render_row, multiple=True)
        self.inspector = Inspector(window)
        self.buttons = row(10, spacing=6)
        for name, text in self.BUTTONS:
            self.buttons.addWidget(action_button(window.registry[name], text))
        self.buttons.addStretch(1)
        head = row(10, column(self.title, self.about, spacing=3), spacing=0)
        main = framed(column(head, self.list, self.buttons, margin=14))
        self._whole = OrEmpty(split("list", (main, 680), (self.side(), 350)), self.list)
        self.setLayout(column(self._whole))
        self.setFocusProxy(self._whole)
        self.list.selected.connect(self.selected)
        self.list.linked.connect(window.go)
        self.list.chosen.connect(self.open)
        self.inspector.done.connect(self.list.setFocus)
        window.offer_context_menu(self.list)

    def keys(self) -> list[Any]:
        raise NotImplementedError

    def why_empty(self) -> tuple[str, str, list[Step]]:
        raise NotImplementedError

    def render_row(self, key: Any) -> str:
        return chunk_html(self._store, key, with_concept=True)

    def side(self) -> QWidget:
        return self.inspector

    def open(self, key: Any) -> None:
        self._window.go(key)

    def selected(self) -> None:
        self._window.select(self.list.selected_keys())
        self.inspector.inspect(self.list.selected_keys())

    def display(self, target: Any) -> None:
        self.load()
        self.list.select(target)

    def refresh(self, touched: Touched) -> None:
        if touched:
            self.load()

    def leave(self) -> None:
        self.inspector.save()

    def load(self) -> None:
        place = max(self.list.currentIndex().row(), 0)
        self.list.set_keys(keys := self.keys())
        if not keys:
            title, text, steps = self.why_empty()
            self._whole.explain(title, text, *steps)
        else:
            self._whole.fill()
            if not self.list.selected_keys():
                self.list.select(keys[min(place, len(keys) - 1)])
        self.selected()


class GapsView(ListView):
    TITLE = "Gaps"
    ABOUT = "Questions that the memory cannot answer yet."
    BUTTONS = (
        ("answer", "Answer with a chunk…"),
        ("search-sources", "Search my sources"),
        ("delete", "Delete"),
    )

    def keys(self) -> list[str]:
        return self._store.tree.open_gap_ids()

    def why_empty(self) -> tuple[str, str, list[Step]]:
        find = ("Look for gaps", lambda: self._window.trigger("propose-find-gap-everywhere"))
        text = "A gap is an open question. Write one in a concept, or let a model look for some."
        return "No open gaps", text, [find] if self._store.records.count(Chunk) else []


class DoubtsView(ListView):
    TITLE = "Needs another look"
    ABOUT = "What these chunks rested on has changed, or does not support them."
    BUTTONS = (("vouch", "Keep as it is"), ("edit", "Edit"), ("delete", "Delete"))

    def keys(self) -> list[str]:
        return self._store.tree.doubted_ids()

    def why_empty(self) -> tuple[str, str, list[Step]]:
        text = "A chunk appears here when its evidence or one of its premises changes or goes."
        return "Nothing needs another look", text, []
