"""Getting sources in: from a file dialog, by dropping them, or by pasting text."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QPlainTextEdit

from workbench.errors import ModelUnavailable, WorkbenchError
from workbench.text import counted
from workbench.ui.actions import Action
from workbench.ui.features.files import SUFFIX, file_dialog
from workbench.ui.widgets.empty import Step
from workbench.ui.window import Window

if TYPE_CHECKING:
    from workbench.operators.ingestion.outcome import Report

_PASTED = "pasted text"  # A draft, until it is stored as a source.
_OUTCOMES_LISTED = 3


def install(window: Window) -> None:
    def flip(setting: str) -> None:
        window.state.setValue(setting, not window.state.flag(setting))

    def has_selection() -> bool:
        return bool(window.navigator.request("sources", "has_selected_text"))

    window.add_action(
        Action("ingest", "Add Sources…", partial(_choose, window), "File", "Ctrl+I", 20)
    )
    paste = partial(_paste, window)
    window.add_action(Action("paste-text", "Paste Text…", paste, "File", "Ctrl+Shift+V", 20))
    for name, title in (
        ("verbatim", "Verbatim, Without a Writer"),
        ("full-depth", "Every Statement, Not Just Key Claims"),
    ):
        checked = partial(window.state.flag, name)
        window.add_action(
            Action(name, title, partial(flip, name), "File/Read Sources", group=20, checked=checked)
        )
    for name, title, keys in (
        ("quote", "Make a Chunk of the Selected Text…", "C"),
        ("attach", "Attach the Selected Text as Evidence…", "A"),
    ):
        run = partial(window.navigator.request, "sources", "on_page", name)
        window.add_action(Action(name, title, run, "Edit", keys, 25, has_selection, scope="source"))
    window.setAcceptDrops(True)
    window.installEventFilter(_Drops(window))


def ingest(window: Window, *paths: Path, verbatim: bool = False) -> None:
    title = f"Reading {paths[0].name if len(paths) == 1 else counted(len(paths), 'source')}"
    _start(window, title, "ingest", paths, {"verbatim": verbatim or window.state.flag("verbatim")})


def resume(window: Window, source_id: str, *, verbatim: bool = False, again: bool = False) -> None:
    options = {"verbatim": verbatim or window.state.flag("verbatim"), "again": again}
    _start(window, "Reading", "resume", (source_id,), options, stay=True)


def _start(
    window: Window,
    title: str,
    verb: str,
    arguments: tuple[Any, ...],
    options: dict[str, bool],
    *,
    stay: bool = False,
) -> None:
    def done(report: Report) -> None:
        if verb == "ingest_text" and window.session.drafts.get(_PASTED) == arguments[0]:
            window.session.drafts.put(_PASTED, "")
        _report(window, report)

    def failed(error: Exception) -> None:
        again = partial(_start, window, title, verb, arguments)
        steps: list[Step] = []
        if isinstance(error, ModelUnavailable) and not options["verbatim"]:
            steps.append(("Read verbatim", partial(again, options | {"verbatim": True})))
            steps.append(("Set up…", partial(window.trigger, "model-setup")))
            steps.append(("Retry", partial(again, options)))
        in_view = (
            window.navigator.location.place == "review" and not window.session.store.queue.count()
        )
        if not (steps and in_view):  # The empty review says it already, with the same steps.
            window.show_error(error, *steps)

    if earlier := window.jobs.last_error.get("long"):
        window.toasts.clear(str(earlier))
    depth = "full" if window.state.flag("full-depth") else "key"
    window.session.run(verb, *arguments, depth=depth, **options).titled(title).then(done, failed)
    if not stay and window.navigator.location.place in ("welcome", "sources"):
        window.go("review")


def _report(window: Window, report: Report) -> None:
    """A failure, an empty result and a known text each get their own words and next steps."""
    steps: list[Step] = []
    if report.proposals and window.navigator.location.place != "review":
        steps.append(("Review", partial(window.go, "review")))
    wanting = [o for o in report.sources if o.failures or o.empty or not (o.proposals or o.known)]
    for outcome in [outcome for outcome in wanting if outcome.source_id][:1]:
        id = outcome.source_id or ""
        retry = "Retry" if outcome.failures else "Read again"
        steps.append((retry, partial(resume, window, id, again=not outcome.failures)))
        steps.append(("Add by hand", partial(window.go, id)))
    outcomes = sorted(report.sources, key=lambda outcome: not outcome.problem)
    lines = [outcome.summary for outcome in outcomes[:_OUTCOMES_LISTED]]
    if outcomes[_OUTCOMES_LISTED:]:
        total = counted(len(report.proposals), "proposal")
        lines.append(f"In all, {total} from {counted(len(outcomes), 'source')}.")
        steps.append(("Details", partial(_show_details, window, report)))
    if report.problem:
        causes = [outcome.failures[0] for outcome in outcomes if outcome.failures][:1]
        window.show_error(WorkbenchError("\n".join(lines + causes)), *steps)
    else:
        window.toast("\n".join(lines), *steps, lasting=bool(steps))


def _show_details(window: Window, report: Report) -> None:
    from workbench.ui.views.dialogs import show_page
    from workbench.ui.widgets.markup import plain

    show_page(window, "What was read", plain(f"{report.problem}\n\n{report.summary}".strip()))


def _choose(window: Window) -> None:
    from workbench.formats.readers import SUFFIXES

    kinds = f"Documents ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
    mode = QFileDialog.FileMode.ExistingFiles
    file_dialog(window, "Add sources", kinds, mode, lambda paths: ingest(window, *paths))


def _paste(window: Window, dropped: str = "") -> None:
    from workbench.ui.views.dialogs import dialog

    def start() -> None:
        drafts.put(_PASTED, text.toPlainText())
        options = {"verbatim": verbatim.isChecked()}
        _start(
            window, "Reading the text", "ingest_text", (text.toPlainText(), title.text()), options
        )

    drafts = window.session.drafts
    title, text = (
        QLineEdit(placeholderText="Title (optional)"),
        QPlainTextEdit(tabChangesFocus=True),
    )
    title.setAccessibleName("Title")
    text.setAccessibleName("Text")
    text.setPlainText(dropped or drafts.get(_PASTED) or QGuiApplication.clipboard().text())
    text.setPlaceholderText("Paste or write the text to read")
    text.selectAll()
    text.textChanged.connect(lambda: drafts.put(_PASTED, text.toPlainText()))
    verbatim = QCheckBox("Verbatim: offer the text’s own sentences, without a writer")
    verbatim.setChecked(window.state.flag("verbatim"))
    made = dialog(window, "Paste text", title, text, verbatim, verb="Read it", run=start)
    made.resize(640, 460)
    made.open()
    text.setFocus()
    QShortcut(QKeySequence("Ctrl+Return"), made).activated.connect(made.accept)


class _Drops(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        data = event.mimeData()
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        if paths or (data.hasText() and not data.hasUrls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would let the sender delete it.
            event.accept()
            if event.type() == QEvent.Type.Drop:
                self._take(paths, data.text())
        return event.isAccepted()

    def _take(self, paths: list[Path], text: str) -> None:
        if len(paths) == 1 and paths[0].suffix == SUFFIX:
            self._window.open(paths[0])
        elif not self._window.has_memory:
            new = ("New memory…", partial(self._window.trigger, "new"))
            self._window.toast("Sources go into a memory. Open or create one first.", new)
        elif paths:
            ingest(self._window, *paths)
        else:
            _paste(self._window, text)
