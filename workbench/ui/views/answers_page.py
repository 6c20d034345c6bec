"""One page: reading it, editing it by hand, and having it refreshed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QStackedWidget, QWidget

from workbench.answers.pages import PageView
from workbench.errors import WorkbenchError
from workbench.memory.history import Change
from workbench.ui.views.answers_dialogs import POLICIES, PageDialog
from workbench.ui.views.answers_html import page_html
from workbench.ui.widgets.basic import MARGIN, Elided, button, column, label, row
from workbench.ui.widgets.rich import RichText
from workbench.ui.window import Window

if TYPE_CHECKING:
    from workbench.answers.refresh import Refresh


class PagePane(QWidget):
    refreshed = Signal()  # A refresh ended, which may have settled a page without any edit.

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._memory = window, window.memory
        self._drafts = window.session.drafts
        self.shown: PageView | None = None
        self._editing: PageView | None = None  # The page as it was when the editor opened.
        self._title, self._about = Elided(role="title"), Elided(role="muted")
        self._question = label(wrap=True)
        self.text = RichText("Page")
        self.text.linked.connect(self._follow)
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setAccessibleName("Page text")
        self.editor.setPlaceholderText("Markdown. A line that starts with ## names a section.")
        self.editor.textChanged.connect(self._keep_draft)
        for keys in ("Ctrl+S", "Esc"):
            QShortcut(
                QKeySequence(keys),
                self.editor,
                self.save,
                context=Qt.ShortcutContext.WidgetShortcut,
            )
        self._body = QStackedWidget()
        self._body.addWidget(self.text)
        self._body.addWidget(self.editor)
        self._review = button("Review the refresh", self._go_to_review, "primary")
        self._refresh = button("Refresh", self.refresh_page)
        self._edit_button = button("Edit", self._edit)
        self._for_reading = (self._refresh, self._edit_button, self._more())
        self._for_editing = (button("Save", self.save, "primary"), button("Discard", self._discard))
        buttons = row(self._review, *self._for_reading, *self._for_editing, None)
        self.setLayout(
            column(self._title, self._question, self._about, self._body, buttons, margin=MARGIN)
        )

    @property
    def _view(self) -> PageView:
        assert self.shown
        return self.shown

    def present(self, view: PageView) -> None:
        same = bool(self.shown and self.shown.page.id == view.page.id)
        if not same:
            self.save()
        self.shown, page = view, view.page
        scope = f"Tags ({page.match}): {', '.join(page.tags)}" if page.tags else "The whole memory"
        pace = f", at most every {page.interval} min" * (
            page.policy != "manual" and page.interval > 0
        )
        self._title.setText(page.name)
        self._question.setText(page.question)
        self._about.setText(
            f"{view.state.capitalize()} · {scope} · Refresh: {POLICIES[page.policy]}{pace}"
        )
        self._refresh.setText("Refresh" if page.answered else "Write it")
        self.text.show_html(page_html(view), keep_scroll=same)
        self._arrange()

    def refresh_page(self, full: bool = False) -> None:
        job = self._window.session.run("refresh_page", self._view.page.id, full=full)
        job.titled("Refreshing a page").then(self._tell)

    def save(self) -> None:
        """If the page has changed meanwhile, what was typed stays as a draft for the next edit."""
        if began := self._editing:
            id, text, seen = (
                began.page.id,
                self.editor.toPlainText(),
                [p.block for p in began.paragraphs],
            )
            self._editing = None
            self._arrange()

            def write() -> None:
                self._memory.write_page(id, text, seen)
                self._drafts.put(id, "")  # Here, since a closing window hears no result.

            self._window.session.write(write).then(lambda _: self._arrange(), self._refused)

    def _refused(self, error: Exception) -> None:
        kept = WorkbenchError(f"{error} Your text is kept: choose Edit on that page.")
        self._window.show_error(kept if isinstance(error, WorkbenchError) else error)

    def _edit(self) -> None:
        self.editor.setPlainText(self._drafts.get(self._view.page.id) or self._view.source)
        self._editing = self._view
        self._arrange()
        self.editor.setFocus()

    def _keep_draft(self) -> None:
        if self._editing:
            self._drafts.put(self._editing.page.id, self.editor.toPlainText())

    def _discard(self) -> None:
        self._editing = None
        self._drafts.put(self._view.page.id, "")
        self._arrange()

    def _arrange(self) -> None:
        editing = bool(self._editing)
        self._edit_button.setText(
            "Edit the draft" if self._drafts.get(self._view.page.id) else "Edit"
        )
        self._body.setCurrentWidget(self.editor if editing else self.text)
        self._review.setVisible(self._view.waiting is not None and not editing)
        for each in (*self._for_reading, *self._for_editing):
            each.setVisible((each in self._for_editing) == editing)

    def _more(self) -> QWidget:
        more, menu = button("More…", lambda: None), QMenu(self)
        menu.addAction("Settings…", lambda: PageDialog(self._window, self._view.page).open())
        menu.addAction("Rebuild", lambda: self.refresh_page(full=True))
        menu.addAction("Clear", lambda: self._change(self._memory.clear_page))
        menu.addAction("Delete", lambda: self._change(self._memory.delete_page))
        more.setMenu(menu)
        return more

    def _change(self, verb: Callable[[str], Change | None]) -> None:
        window, id = self._window, self._view.page.id
        window.session.write(lambda: verb(id)).then(
            lambda change: (
                change and window.toast(change.label, ("Undo", lambda: window.trigger("undo")))
            )
        )

    def _tell(self, result: Refresh) -> None:
        self.refreshed.emit()
        id = result.proposal_id
        steps = [("Review", lambda: self._window.go("review", id))] if id else []
        self._window.toast(result.summary, *steps)

    def _go_to_review(self) -> None:
        self._window.go("review", self._view.waiting)

    def _follow(self, target: str) -> None:
        if target == "rebuild":
            self.refresh_page(full=True)
        else:
            self._window.go(target)
