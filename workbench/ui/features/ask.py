"""Asking the memory, and copying a context from it."""

from workbench.ui.places import Place, View
from workbench.ui.window import Window


def install(window: Window) -> None:
    def build() -> View:
        from workbench.ui.views.answers_ask import AskView

        return AskView(window)

    window.add_place(Place("ask", "Ask", build, order=40, icon="ask", shortcut="Ctrl+3"))
