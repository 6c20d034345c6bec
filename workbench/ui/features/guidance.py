"""The memory's mission, directives and disposition."""

from workbench.ui.actions import Action
from workbench.ui.window import Window


def install(window: Window) -> None:
    def edit() -> None:
        from workbench.ui.views.answers_dialogs import GuidanceDialog

        GuidanceDialog(window).open()

    window.add_action(Action("guidance", "Mission and Directives…", edit, "Edit", group=80))
