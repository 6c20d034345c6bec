"""Puts an export on the disk without harming anything that a person wrote."""

import re
import secrets
import unicodedata
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Literal

import msgspec

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.exports import html, jsonl, ledger, markdown, seal, wording
from workbench.formats.exports.names import choices, file_names, plain_name
from workbench.formats.exports.snapshot import Scope, Snapshot
from workbench.memory.store import Store
from workbench.task import Task
from workbench.text import canonical, counted, digest

Form = Literal["folder", "markdown", "html", "jsonl"]

_SINGLE_FILES: dict[str, Callable[[Snapshot], str]] = {
    "markdown": markdown.single_file,
    "html": html.web_page,
    "jsonl": jsonl.json_lines,
}
_PREVIEW_FILES, _PREVIEW_CHARACTERS = 200, 50_000
_SUFFIXES: dict[str, Form] = {".md": "markdown", ".html": "html", ".htm": "html", ".jsonl": "jsonl"}


class Exported(msgspec.Struct, frozen=True):
    summary: str
    written: list[str]
    removed: list[str] = []
    kept: list[str] = []  # Edited since the last export, and so left as they are.


def export(store: Store, path: Path, format: str | None, scope: Scope, task: Task) -> Exported:
    form = _form(path, format)
    task.progress("Exporting")
    snapshot = Snapshot(store, scope)
    summary = f"Exported {wording.totals(snapshot)} to {path}."
    with files.naming(path):
        files.apart_from(store.file.path, path)
        if form == "folder":
            return _Folder(path, store).write(snapshot, summary, task)
        if path.exists() and not path.is_file():
            raise InvalidInput("it is a folder or a device. Name a file instead.")
        text, old = _SINGLE_FILES[form](snapshot), _text_at(path)
        if old and not seal.is_untouched(old) and not _is_absorbed(store, old, text):
            cause = "was edited since its export" if seal.is_export(old) else "is not an export"
            raise InvalidInput(f"it {cause}, so it was left alone. Choose another name.")
        task.check()
        if text != old:
            _write(path, text)
        return Exported(summary, [path.name] if text != old else [])


def preview(store: Store, form: Form, scope: Scope) -> dict[str, str]:
    """How the files of an export to a new place would begin."""
    snapshot = Snapshot(store, scope)
    if form != "folder":
        return {form: _SINGLE_FILES[form](snapshot)[:_PREVIEW_CHARACTERS]}
    names = file_names(snapshot, {}, {}, ())
    notes = islice(markdown.notes(snapshot, names), _PREVIEW_FILES)
    return {names[id]: text[:_PREVIEW_CHARACTERS] for id, text in notes}


def imported_memo(text: str) -> str:
    """The memo that says that an edited file has been imported as it now stands."""
    return f"imported/{digest(canonical(text))}"


class _Folder:
    def __init__(self, path: Path, store: Store) -> None:
        if path.exists() and not path.is_dir():
            raise InvalidInput("it is a file. Name a folder, or a file that ends in .md.")
        self._path, self._store = path, store
        entries = path.iterdir() if path.exists() else ()
        self._entries = {unicodedata.normalize("NFC", entry.name): entry for entry in entries}
        with files.naming(ledger.FILE_NAME):
            self._ledger = ledger.parsed(_text_at(path / ledger.FILE_NAME))
        self._texts = {
            name: _text_at(entry)
            for name, entry in sorted(self._entries.items())
            if name.endswith(".md") and entry.is_file()
        }

    def write(self, snapshot: Snapshot, summary: str, task: Task) -> Exported:
        own = self._own_notes(snapshot)
        edited = self._edited(snapshot, own)
        foreign = self._entries.keys() - own.values()
        names = file_names(snapshot, own, edited, foreign)
        notes = dict(markdown.notes(snapshot, names))
        absorbed = [
            id
            for id, name in edited.items()
            if _is_absorbed(self._store, self._texts[name], notes.get(id, ""))
        ]
        if absorbed:  # They are ours again, and may need other names.
            edited = {id: name for id, name in edited.items() if id not in absorbed}
            names = file_names(snapshot, own, edited, foreign)
            notes = dict(markdown.notes(snapshot, names))
        texts = {names[id]: text for id, text in notes.items() if id not in edited}

        # An edited note keeps its old baseline, or newer work would look like its doing.
        fresh = ledger.ledger_of(snapshot, names)
        baseline = {id: entry for id, entry in fresh.items() if id not in edited}
        baseline |= {id: self._ledger[id] for id in edited if id in self._ledger}
        if ledger.INDEX in edited:
            baseline[ledger.INDEX] = fresh[ledger.INDEX]
        ordered = {id: baseline[id] for id in fresh | baseline if id in baseline}

        task.check()
        removed = sorted(set(own.values()) - set(names.values()))
        written = [name for name, text in texts.items() if text != self._texts.get(name)]
        for name in removed:
            self._entries[name].unlink()
        for name in written:
            _write(self._entries[name] if name in self._texts else self._path / name, texts[name])
        if (text := ledger.written(ordered)) != _text_at(self._path / ledger.FILE_NAME):
            _write(self._path / ledger.FILE_NAME, text)
        if kept := sorted(edited.values()):
            summary += (
                f"\nLeft {counted(len(kept), 'edited file')} alone: {files.listed(kept)}. "
                "Import the folder to review the edits, or delete a file to have it written afresh."
            )
        return Exported(summary, written, removed, kept)

    def _own_notes(self, snapshot: Snapshot) -> dict[str, str]:
        """The file of each note, also where it was renamed or the ledger is lost."""
        own = {id: entry.file for id, entry in self._ledger.items() if entry.file in self._texts}
        fitting = choices(snapshot)
        for name in sorted(self._texts.keys() - own.values()):
            id = re.search(r'^id: "?(\w+)', self._texts[name], re.MULTILINE)
            is_known = id and (id[1] in self._ledger or name in fitting.get(id[1], ()))
            if id and is_known and seal.is_export(self._texts[name]):
                own.setdefault(id[1], name)
        return own

    def _edited(self, snapshot: Snapshot, own: dict[str, str]) -> dict[str, str]:
        def is_renamed(id: str, name: str) -> bool:
            fitting = id in snapshot.concepts and name == plain_name(snapshot.name(id))
            return id in self._ledger and name != self._ledger[id].file and not fitting

        return {
            id: name
            for id, name in own.items()
            if is_renamed(id, name) or not seal.is_untouched(self._texts[name])
        }


def _is_absorbed(store: Store, edited: str, fresh: str) -> bool:
    """Whether an edited file was imported, and now has no line that the fresh one lacks."""

    def lines(text: str) -> set[str]:
        text = re.sub(rf"(?s){ledger.OPENING}.*?-->", "", text)
        text = re.sub(rf"<!-- (?:k|workbench export )\w+ -->|{markdown.FOOTNOTE}(?::.*)?", "", text)
        text = re.sub(r"(?m)^(?:title: .*|## Sources|\d+ concepts?, .*)$", "", text)
        return {" ".join(line.lstrip("-*+# ").split()) for line in text.split("\n")}

    changed = not seal.is_untouched(edited)
    return (
        changed and bool(store.memos.get(imported_memo(edited))) and lines(edited) <= lines(fresh)
    )


def _form(path: Path, format: str | None) -> Form:
    if format not in (None, *_SINGLE_FILES):
        raise InvalidInput(f"There is no format “{format}”. Choose {', '.join(_SINGLE_FILES)}.")
    by_name = "folder" if path.is_dir() else _SUFFIXES.get(path.suffix.lower(), "folder")
    if format == "markdown":
        return "markdown" if by_name == "markdown" else "folder"
    return _SUFFIXES[f".{format}"] if format else by_name


def _text_at(path: Path) -> str:
    """Line ends do not count as an edit, since git converts them on Windows."""
    return path.read_text("utf-8-sig", "replace") if path.exists() else ""


def _write(path: Path, text: str) -> None:
    """The file is whole, old or new, whenever the writing stops."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(text.encode())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
