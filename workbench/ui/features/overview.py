"""The memory in figures."""

from workbench.ui.places import Place, lazily
from workbench.ui.window import Window


def install(window: Window) -> None:
    build = lazily("overview.OverviewView", window)
    window.add_place(Place("overview", "Overview", build, 80, icon="overview", shortcut="Ctrl+7"))
