"""Every command, registered once. Menus, shortcuts, the palette and buttons all come from here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from workbench.memory.records import Chunk, Concept, Record

# Other menus go where the None is.
_MENUS = ("File", "Edit", "View", "Go", "Review", "Operators", None, "Help")


@dataclass(frozen=True)
class Selection:
    """The ids of the records that are selected in the tree or in the current view."""

    ids: tuple[str, ...] = ()

    def of(self, kind: type[Record]) -> tuple[str, ...]:
        return self._by_prefix.get(kind.PREFIX, ())

    @cached_property
    def _by_prefix(self) -> dict[str, tuple[str, ...]]:
        """Every action asks, and thousands may be selected."""
        prefixes = {id[0] for id in self.ids}
        return {prefix: tuple(id for id in self.ids if id[0] == prefix) for prefix in prefixes}

    @property
    def concept_ids(self) -> tuple[str, ...]:
        return self.of(Concept)

    @property
    def chunk_ids(self) -> tuple[str, ...]:
        return self.of(Chunk)


@dataclass(frozen=True)
class Action:
    name: str  # Unique: "export-markdown".
    title: str  # "Export Markdown…"
    run: Callable[[], object]
    menu: str = ""  # "File", or a submenu such as "File/Export". Empty: the palette only.
    shortcut: str = ""  # Several are separated by " | ".
    group: int = 50  # Menus are sorted by this, with a line between groups.
    enabled: Callable[[], bool] = lambda: True  # Asked often, so it must be cheap.
    checked: Callable[[], bool] | None = None
    live_title: Callable[[], str] | None = None
    context: bool = False  # Also in the context menu of the selection, whenever it is enabled.
    needs_memory: bool = True
    scope: str = ""  # Its keys work only inside the widgets given to `Registry.bind`.
    tip: str = ""


class Registry(QObject):
    def __init__(self, window: QMainWindow, *, has_memory: bool) -> None:
        super().__init__(window)
        self._window, self._has_memory = window, has_memory
        self.entries: dict[str, tuple[Action, QAction]] = {}

    def __getitem__(self, name: str) -> QAction:
        return self.entries[name][1]

    def add(self, action: Action) -> QAction:
        assert action.name not in self.entries, f"Two actions are called {action.name}"
        made = QAction(_literal(action.title), self)
        made.setShortcuts([QKeySequence(keys) for keys in action.shortcut.split(" | ") if keys])
        made.setCheckable(action.checked is not None)
        made.setStatusTip(action.tip)
        made.triggered.connect(lambda: self.trigger(action.name))
        if action.scope:
            made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        else:
            self._window.addAction(made)
        self.entries[action.name] = action, made
        return made

    def bind(self, scope: str, widget: QWidget) -> None:
        widget.addActions([made for action, made in self.entries.values() if action.scope == scope])

    def trigger(self, name: str) -> None:
        action, _ = self.entries[name]
        if self._is_enabled(action):
            action.run()
        if action.checked:
            self.update()

    def update(self) -> None:
        if self.signalsBlocked():  # The window has closed, and its memory with it.
            return
        for action, made in self.entries.values():
            made.setEnabled(self._is_enabled(action))
            if self._has_memory or not action.needs_memory:
                if action.checked:
                    made.setChecked(action.checked())
                if action.live_title:
                    made.setText(_literal(action.live_title()))

    def build_menus(self) -> None:
        bar = self._window.menuBar()
        bar.clear()
        tops = {action.menu.split("/")[0] for action, _ in self.entries.values() if action.menu}
        for top in sorted(tops, key=lambda t: (_MENUS.index(t if t in _MENUS else None), t)):
            menu = bar.addMenu(f"&{top}")
            menu.aboutToShow.connect(self.update)
            within = (a for a, _ in self.entries.values() if a.menu.split("/")[0] == top)
            self._fill(menu, within)

    def context_menu(self, parent: QWidget) -> QMenu:
        self.update()
        menu = QMenu(parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        offered = [a for a, made in self.entries.values() if a.context and made.isEnabled()]
        self._fill(menu, (action for action in offered if action.menu.startswith("Edit")))
        others = sorted((a for a in offered if not a.menu.startswith("Edit")), key=lambda a: a.menu)
        for title, group in groupby(others, lambda action: action.menu.split("/")[0]):
            actions = list(group)
            menu.addSeparator()
            self._fill(menu.addMenu(title) if title and len(actions) > 4 else menu, actions)
        return menu

    def _fill(self, menu: QMenu, actions: Iterable[Action]) -> None:
        submenus: dict[str, QMenu] = {}
        for _, group in groupby(sorted(actions, key=lambda a: a.group), lambda a: a.group):
            if not menu.isEmpty():
                menu.addSeparator()
            for action in group:
                title = action.menu.partition("/")[2]
                if title and title not in submenus:
                    submenus[title] = menu.addMenu(title)
                submenus.get(title, menu).addAction(self[action.name])

    def _is_enabled(self, action: Action) -> bool:
        return (self._has_memory or not action.needs_memory) and action.enabled()


def _literal(title: str) -> str:
    return title.replace("&", "&&")
