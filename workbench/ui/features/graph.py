"""The map of a concept's neighbourhood."""

from workbench.ui.actions import Action
from workbench.ui.places import Place, View
from workbench.ui.window import Window


def install(window: Window) -> None:
    latest: list[str] = []  # The concept that was selected last, anywhere.

    def remember() -> None:
        latest[:] = window.selection.concept_ids[:1] or latest

    def build() -> View:
        from workbench.ui.views.graph import GraphView

        return GraphView(window, lambda: next(iter(latest), None))

    window.selection_changed.connect(remember)
    window.add_place(Place("graph", "Graph", build, 75, icon="graph", shortcut="Ctrl+6"))
    window.add_action(
        Action(
            "show-graph",
            "Show in Graph",
            lambda: window.go("graph", window.selection.concept_ids[0]),
            "View",
            enabled=lambda: len(window.selection.concept_ids) == 1,
            context=True,
        )
    )
