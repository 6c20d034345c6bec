"""A stand-in until the first real place is installed."""

from workbench.ui.places import Place, View
from workbench.ui.window import Window


def install(window: Window) -> None:
    window.add_place(Place("blank", "", View, needs_memory=False))
