"""The forms for a page's settings, the memory's guidance and a recall's filter."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, get_args

from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from workbench.memory.filters import Filter
from workbench.memory.records import Kind, Page, Standing
from workbench.text import canonical, shorten
from workbench.ui.views.saving_dialog import SavingDialog
from workbench.ui.widgets.basic import label, row
from workbench.ui.window import Window

if TYPE_CHECKING:
    from workbench.answers.ask import Answer

POLICIES = {"manual": "When I ask", "knowledge": "After new knowledge", "schedule": "On a schedule"}
_MATCHES = {"any": "any of them", "all": "all of them", "exact": "exactly these"}
_DISPOSITIONS = (
    "Sceptical: stress how far the evidence goes.",
    "Literal: keep to the exact terms of the notes.",
    "Empathetic: warm and patient, for a beginner.",
    "Terse: as few words as possible.",
)


class _Form(SavingDialog):
    def __init__(self, window: Window, title: str, verb: str) -> None:
        super().__init__(window, title, verb)
        self.form = QFormLayout()
        self.form.setVerticalSpacing(8)
        self._lay_out(self.form)

    def _write(self, work: Callable[[], Any], then: Callable[[Any], object] = bool) -> None:
        self._await(self._window.session.write(work), then)


class PageDialog(_Form):
    """Changes `page`, or else makes a new page, from `answer` if there is one."""

    def __init__(
        self, window: Window, page: Page | None = None, answer: Answer | None = None
    ) -> None:
        super().__init__(
            window, "Page Settings" if page else "New Page", "Save" if page else "Create"
        )
        self._page, self._answer = page, answer
        shown = page or Page(name="", question="")
        if answer:
            name, scope = shorten(answer.question).rstrip("?"), answer.filter
            shown = Page(
                name=name, question=canonical(answer.question), tags=scope.tags, match=scope.match
            )
        self.name, self.question = QLineEdit(shown.name), QLineEdit(shown.question)
        self.folder = QLineEdit(shown.folder, placeholderText="Such as Methods/Selection")
        self.tags = QLineEdit(", ".join(shown.tags), placeholderText="None: the whole memory")
        self.tags.setAccessibleName("Tags")
        self.match, self.policy = (
            _choice("Match", _MATCHES, shown.match),
            _choice("Refresh", POLICIES, shown.policy),
        )
        self.interval = QSpinBox(prefix="at most every ", suffix=" min", maximum=1_000_000)
        self.interval.setAccessibleName("Interval")
        self.interval.setValue(shown.interval)
        self.form.addRow("&Name", self.name)
        self.form.addRow("&Question", self.question)
        self.form.addRow("&Folder", self.folder)
        self.form.addRow("Tags", row(self.tags, self.match))
        self.form.addRow("Refresh", row(self.policy, self.interval, None))
        self.form.addRow("", label("Every refresh comes to you as a proposal.", "muted"))
        self.policy.currentIndexChanged.connect(self._follow_policy)
        self._follow_policy()

    def save(self) -> None:
        memory, page, answer = self._window.memory, self._page, self._answer
        name, question = self.name.text(), self.question.text()
        settings = {
            "folder": self.folder.text(),
            "tags": _listed(self.tags),
            "match": self.match.currentData(),
            "policy": self.policy.currentData(),
            "interval": self.interval.value(),
        }
        if page:
            self._write(
                lambda: memory.change_page(page.id, name=name, question=question, **settings)
            )
        else:
            go = self._window.go
            self._write(
                lambda: memory.create_page(name, question, answer=answer, **settings),
                lambda made: go(made.id),
            )

    def _follow_policy(self) -> None:
        self.interval.setVisible(self.policy.currentData() != "manual")
        if self.policy.currentData() == "schedule" and not self.interval.value():
            self.interval.setValue(60)


class GuidanceDialog(_Form):
    def __init__(self, window: Window) -> None:
        super().__init__(window, "Mission and Directives", "Save")
        guide = window.memory.guidance()
        self.mission = QPlainTextEdit(guide.mission, tabChangesFocus=True)
        self.mission.setMaximumHeight(5 * self.fontMetrics().lineSpacing())
        rules = "\n".join(map(canonical, guide.directives))
        self.directives = QPlainTextEdit(rules, tabChangesFocus=True)
        self.disposition = QComboBox(editable=True)
        self.disposition.addItems(_DISPOSITIONS)
        self.disposition.setEditText(guide.disposition)
        for title, field, purpose in (
            (
                "&Mission",
                self.mission,
                "What this memory is for. It steers extraction and consolidation.",
            ),
            ("&Directives", self.directives, "Hard rules for answers and pages, one on each line."),
            (
                "Dis&position",
                self.disposition,
                "The tone of answers and pages. It changes no fact.",
            ),
        ):
            self.form.addRow(title, field)
            self.form.addRow("", label(purpose, "muted"))

    def save(self) -> None:
        memory, rules = self._window.memory, self.directives.toPlainText().splitlines()
        mission, tone = self.mission.toPlainText(), self.disposition.currentText()
        self._write(lambda: memory.guide(mission=mission, directives=rules, disposition=tone))


class FilterPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tags = QLineEdit(placeholderText="Separated by commas")
        self.concept, self.source = (
            QLineEdit(placeholderText="Name"),
            QLineEdit(placeholderText="Title"),
        )
        self.since, self.until = (QLineEdit(placeholderText="2024-03") for _ in range(2))
        self.kind = _choice("Kind", {"": "any claim"} | {kind: kind for kind in get_args(Kind)})
        self.standing = _choice("Standing", {"": "any usable"} | {s: s for s in get_args(Standing)})
        self.hops = QSpinBox(maximum=3, value=1)
        self.budget = QSpinBox(minimum=50, maximum=100_000, singleStep=250, value=1000)
        fields = {
            **{"Tags": self.tags, "Concept": self.concept, "Source": self.source},
            **{"Kind": self.kind, "Since": self.since, "Until": self.until},
            **{"Standing": self.standing, "Context hops": self.hops, "Context tokens": self.budget},
        }
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for number, (title, field) in enumerate(fields.items()):
            line, place = divmod(number, 3)
            field.setAccessibleName(title)
            grid.addWidget(label(title, "muted"), line, 2 * place)
            grid.addWidget(field, line, 2 * place + 1)
            grid.setColumnStretch(2 * place + 1, 1)

    def chosen(self) -> Filter:
        return Filter(
            kinds=_one(self.kind.currentData()),
            standings=_one(self.standing.currentData()),
            tags=_listed(self.tags),
            concepts=_one(self.concept.text()),
            sources=_one(self.source.text()),
            since=self.since.text().strip(),
            until=self.until.text().strip(),
        )


def _choice(name: str, titles: dict[str, str], current: str = "") -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    for value, title in titles.items():
        box.addItem(title, value)
    box.setCurrentIndex(box.findData(current))
    return box


def _listed(field: QLineEdit) -> tuple[str, ...]:
    return tuple(filter(None, map(canonical, field.text().split(","))))


def _one(value: Any) -> tuple[Any, ...]:
    return (value,) if value.strip() else ()
