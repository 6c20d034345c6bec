"""Removing a source, and what a person should know before they do."""

import msgspec

from workbench.errors import InvalidInput
from workbench.memory import curation
from workbench.memory.backups import Backups
from workbench.memory.history import Change, Decision
from workbench.memory.proposals import Line
from workbench.memory.queue import OPEN
from workbench.memory.records import Chunk, Source
from workbench.memory.store import Store
from workbench.text import canonical, counted, shorten


class Removal(msgspec.Struct, frozen=True):
    source: Source
    lines: list[Line]  # The chunks that would be flagged.
    citing: int  # Chunks with evidence in the source.
    proposals: int  # Undecided ones from the source.
    backups: int  # Those that hold its text.
    backup_folder: str

    @property
    def summary(self) -> str:
        return (
            f"Removing “{shorten(self.source.title)}” takes evidence from "
            f"{counted(self.citing, 'chunk')}, flags {counted(len(self.lines), 'chunk')} and "
            f"rejects {counted(self.proposals, 'waiting proposal')}. No chunk is deleted."
        )

    @property
    def purge_warning(self) -> str:
        held = f"The text stays in {counted(self.backups, 'backup')} in {self.backup_folder}."
        return (
            "Purging cannot be undone. It erases the source's text from this file, with its "
            "proposals, the prompts that quote it, and its wording in the history.\n\n"
            "The chunks, pages and concept names that you keep stay, even where they quote it: "
            "delete those first to purge them too.\n\n"
            f"{held if self.backups else 'No backup of this file holds the text.'} "
            "Your own copies, exports and the original file are not touched."
        )


def source_called(store: Store, name: str) -> Source:
    """By id or title. A removed source counts too, since it can still be purged."""
    sources = store.records.many(Source, [name])
    sources = sources or store.records.where(Source, title=canonical(name))
    if len(sources) > 1:
        ids = ", ".join(source.id for source in sources)
        raise InvalidInput(f"Several sources are called “{shorten(name)}”. Give one id: {ids}.")
    if not sources:
        raise InvalidInput(f"There is no source “{shorten(name)}”.")
    return sources[0]


def preview(store: Store, source: Source) -> Removal:
    backups = Backups(store.file.path)
    with store.file.reading():
        deltas = store.resolve(curation.remove_source(store, source), "hand")
        return Removal(
            source,
            store.describe([delta for delta in deltas if isinstance(delta.record, Chunk)]),
            len({link.chunk_id for link in store.sources.evidence(source.id)}),
            len(_waiting(store, source)),
            sum(backup.may_hold(source.id) for backup in backups.all()),
            str(backups.folder),
        )


def remove(store: Store, source: Source) -> Change | None:
    """One undo step. Its waiting proposals go too, or they would bring its evidence back."""
    with store.file.writing():
        decisions = [Decision(id, "pending", "rejected") for id in _waiting(store, source)]
        edits = curation.remove_source(store, source)
        return store.commit(
            f"Remove the source “{shorten(source.title)}”", edits, "edit", decisions
        )


def _waiting(store: Store, source: Source) -> list[int]:
    return [id for status in OPEN for id in store.queue.ids(status, source_id=source.id)]
