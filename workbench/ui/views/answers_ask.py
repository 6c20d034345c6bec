"""A question, its answer as it streams in, and what can be done with it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLineEdit

from workbench.memory.filters import USABLE, Filter
from workbench.task import Event
from workbench.text import counted
from workbench.ui.jobs import Job
from workbench.ui.places import View
from workbench.ui.session import Touched
from workbench.ui.views.answers_dialogs import FilterPanel, PageDialog
from workbench.ui.views.answers_html import answer_html, draft_html, grounds_of
from workbench.ui.widgets.basic import MARGIN, button, column, label, row
from workbench.ui.widgets.empty import OrEmpty
from workbench.ui.widgets.rich import RichText
from workbench.ui.window import Window

if TYPE_CHECKING:
    from workbench.answers.ask import Answer
    from workbench.search.recall import Recall


class AskView(View):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._job: Job | None = None
        self._answer: Answer | None = None
        self._draft = ""
        self.question = QLineEdit(placeholderText="What do you want to know?")
        self.question.setAccessibleName("Question")
        self.question.returnPressed.connect(self.ask)
        self.setFocusProxy(self.question)
        self.passages = QCheckBox("Also read unreviewed source passages")
        self.filtering, self.filters = QCheckBox("Filter"), FilterPanel()
        self.filtering.toggled.connect(self.filters.setVisible)
        self.text = RichText("Answer")
        self.text.linked.connect(self._follow)
        self._body = OrEmpty(self.text)
        self._stop = button("Stop", self._cancel)
        self._gap = button("Record as a gap", self._record_gap, "primary")
        self._save = button(
            "Save as a page…", lambda: PageDialog(window, answer=self._answer).open()
        )
        self._copy = button("Copy", self._copy_answer)
        context = button("Copy context", self._recall)
        context.setToolTip("Copy the relevant chunks, to paste into any LLM")
        layout = column(
            label("Ask", "title"),
            row(self.question, button("Ask  ↵", self.ask, "primary"), context),
            row(self.filtering, 8, self.passages, None),
            self.filters,
            self._body,
            row(self._stop, self._gap, self._save, self._copy, None),
            margin=MARGIN,
        )
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)
        self.filters.hide()
        self._show()

    def display(self, target: Any) -> None:
        """`target` is a question to ask at once."""
        self.question.setFocus()
        if target and target != self.question.text():
            self.question.setText(target)
            self.ask()

    def refresh(self, touched: Touched) -> None:
        if touched.everything and self._answer:
            self.text.show_html(answer_html(self._answer), keep_scroll=True)

    def ask(self) -> None:
        if not (question := self.question.text().strip()):
            return
        self._cancel()
        job = self._window.session.quick(
            "ask", question, self._filter(), passages=self.passages.isChecked()
        )
        job.listen(partial(self._hear, job, question))
        job.then(partial(self._answered, job), partial(self._failed, job))
        self._job, self._answer = job, None
        self._show()
        self._hear(job, question, Event("progress", "Recalling"))

    def _filter(self) -> Filter:
        return self.filters.chosen() if self.filtering.isChecked() else USABLE

    def _hear(self, job: Job, question: str, event: Event) -> None:
        if job is not self._job:
            return
        if event.kind == "note":
            self._window.toast(event.message)
            return
        self._draft = self._draft + event.message if event.kind == "text" else ""
        self.text.show_html(draft_html(question, self._draft, event.message), keep_scroll=True)

    def _answered(self, job: Job, answer: Answer) -> None:
        if job is self._job:
            self._job, self._answer = None, answer
            self._show()

    def _failed(self, job: Job, error: Exception) -> None:
        if job is self._job:
            self._cancel()
            self._window.show_error(error)

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._job = None
            self._show()

    def _show(self) -> None:
        answer = self._answer
        self._stop.setVisible(bool(self._job))
        self._gap.setVisible(bool(answer and answer.status == "unknown"))
        self._save.setVisible(bool(answer))
        self._copy.setVisible(bool(answer and answer.sentences))
        if answer:
            self.text.show_html(answer_html(answer))
        if answer or self._job:
            self._body.fill()
        else:
            self._body.explain(
                "Answers from what you have reviewed",
                "Each sentence cites its chunks and is checked against them.",
            )

    def _follow(self, number: str) -> None:
        assert self._answer
        ground = grounds_of(self._answer)[int(number) - 1]
        if ground.span:
            self._window.go("sources", ground.span)
        else:
            self._window.go(ground.id)

    def _record_gap(self) -> None:
        assert self._answer
        window, concept, question = (
            self._window,
            self._answer.nearest_concept,
            self._answer.question,
        )
        self._gap.hide()
        window.session.write(lambda: window.memory.add(concept, question, "gap")).then(
            lambda gap: window.toast(
                f"Recorded as a gap in {concept}.", ("Show", lambda: window.go(gap.id))
            )
        )

    def _copy_answer(self) -> None:
        assert self._answer
        QGuiApplication.clipboard().setText(self._answer.text)
        self._window.toast("Copied the answer with its citations.")

    def _recall(self) -> None:
        def copy(found: Recall) -> None:
            if found.chunks:
                QGuiApplication.clipboard().setText(found.context)
            size = f"{counted(len(found.chunks), 'chunk')}, about {found.tokens:,} tokens"
            self._window.toast(f"Copied {size}." if found.chunks else "Nothing found.")

        limits = {"hops": self.filters.hops.value(), "budget": self.filters.budget.value()}
        job = self._window.session.quick("recall", self.question.text(), self._filter(), **limits)
        job.titled("Recalling").then(copy)
