"""A concept's neighbourhood, to explore and to save as a picture."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFileDialog

from workbench.errors import InvalidInput
from workbench.memory.neighbourhood import Neighbourhood
from workbench.memory.records import Concept
from workbench.text import counted
from workbench.ui.jobs import Job
from workbench.ui.places import View
from workbench.ui.session import Touched
from workbench.ui.views.graph_canvas import Canvas
from workbench.ui.widgets.basic import MARGIN, Elided, button, column, framed, row
from workbench.ui.widgets.empty import OrEmpty
from workbench.ui.window import Window

_HINT = "Double-click a concept to centre on it. Drag to arrange, scroll to zoom."


class GraphView(View):
    def __init__(self, window: Window, last_selected: Callable[[], str | None]) -> None:
        super().__init__()
        self._window, self._last_selected = window, last_selected
        self._centre: str | None = None
        self._map: Neighbourhood | None = None
        self._loading: Job | None = None
        self.title, self.hint = Elided(role="title"), Elided(_HINT, "muted")
        self.reach = QComboBox()
        self.reach.setAccessibleName("How far to look")
        self.reach.addItems(["Neighbours", "Two steps away"])
        self.reach.currentIndexChanged.connect(lambda: self._load())
        self.canvas = Canvas()
        self.canvas.chosen.connect(lambda id: window.go("graph", id))
        self.canvas.picked.connect(lambda id: window.select([id]))
        head = row(
            self.title,
            self.reach,
            button("Open Concept", lambda: window.go(self.canvas.current_id)),
            button("Fit", self.canvas.fit),
            button("Save Picture…", self._ask_where),
        )
        head.setStretch(0, 1)
        self._content = OrEmpty(framed(column(head, self.canvas, self.hint, margin=MARGIN)))
        self.setLayout(column(self._content))
        self.setFocusProxy(self.canvas)

    def display(self, target: Any) -> None:
        self._centre = target or self._last_selected()
        self._load()

    def refresh(self, touched: Touched) -> None:
        if touched.everything and self._map:
            self.canvas.draw(self._map)
        self._load()

    def _load(self) -> None:
        session = self._window.session
        if self._loading:
            self._loading.cancel()
        if not session.store.tree.child_ids(None):
            self._content.explain(
                "No concepts to map yet",
                "The graph shows how a concept relates to its neighbours.",
                ("New Concept", lambda: self._window.trigger("new-concept")),
            )
            return
        if not isinstance(session.store.records.find(self._centre or ""), Concept):
            self._centre = None
        job = session.quick("neighbourhood", self._centre, self.reach.currentIndex() + 1)
        self._loading = job.titled("Drawing the graph").then(lambda found: self._show(job, found))

    def _show(self, job: Job, found: Neighbourhood) -> None:
        if job.cancelled:
            return
        self._content.fill()
        self._centre = found.nodes[0].id
        self.title.setText(found.nodes[0].name)
        more = f"{counted(found.left_out, 'more concept')} did not fit. " if found.left_out else ""
        alone = "It has no relations, parent or sub-concepts yet." if not found.edges else ""
        self.hint.setText(alone or more + _HINT)
        if found != self._map:  # Otherwise the person's arrangement stays.
            self._map = found
            self.canvas.draw(found)

    def _ask_where(self) -> None:
        dialog = QFileDialog(self, "Save Picture", "graph", "SVG (*.svg);;PNG (*.png)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("svg")
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(chosen[:3].lower()))
        dialog.fileSelected.connect(lambda name: self._save(Path(name)))
        dialog.open()

    def _save(self, path: Path) -> None:
        try:
            path.write_bytes(
                self.canvas.png() if path.suffix.lower() == ".png" else self.canvas.svg()
            )
        except OSError as error:
            self._window.show_error(InvalidInput(f"{path} cannot be written: {error.strerror}."))
        else:
            self._window.toast(f"Saved {path.name}.")
