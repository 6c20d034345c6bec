"""Pages: standing questions and their maintained answers."""

from workbench.memory.records import Page
from workbench.ui.actions import Action
from workbench.ui.places import Place, View
from workbench.ui.window import Window


def install(window: Window) -> None:
    def build() -> View:
        from workbench.ui.views.answers_pages import PagesView

        return PagesView(window)

    def new_page() -> None:
        from workbench.ui.views.answers_dialogs import PageDialog

        PageDialog(window).open()

    window.add_place(
        Place("pages", "Pages", build, order=50, icon="page", shortcut="Ctrl+4", opens=(Page,))
    )
    window.add_action(Action("new-page", "New Page…", new_page, "Edit", group=80))
