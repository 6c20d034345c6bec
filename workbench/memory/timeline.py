"""Named points in the history, and going back: to a point, or on one change alone."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from workbench.errors import InvalidInput, Outdated
from workbench.memory import undo
from workbench.memory.edits import Delta
from workbench.memory.history import Change, Decision, Status, now
from workbench.memory.proposals import Line
from workbench.memory.records import AnyRecord, Concept
from workbench.memory.rules import cleaned
from workbench.memory.store import Store
from workbench.text import canonical, shorten

Point = int | str  # The state after a change (0 is the start), or a checkpoint's name.

_NAMED_AT_MOST = 3
_RECORD = msgspec.json.Decoder(AnyRecord)


class Checkpoint(NamedTuple):
    name: str
    change_id: int
    at: str


def checkpoints(store: Store) -> list[Checkpoint]:
    """Newest first."""
    sql = "SELECT name, change_id, at FROM checkpoints ORDER BY change_id DESC, at DESC"
    return [Checkpoint(*row) for row in store.file.rows(sql)]


def add_checkpoint(store: Store, name: str, point: Point | None) -> Checkpoint:
    name = cleaned(Concept(name=name)).name  # The same rules as for any other name.
    if name.isdecimal():
        raise InvalidInput("A checkpoint's name cannot be a number, which stands for a change.")
    with store.file.writing():
        if store.file.value("SELECT 1 FROM checkpoints WHERE name = ?", name):
            raise InvalidInput(f"There is already a checkpoint called “{shorten(name)}”.")
        checkpoint = Checkpoint(name, locate(store, point), now())
        store.file.rows("INSERT INTO checkpoints VALUES (?, ?, ?)", *checkpoint)
    return checkpoint


def forget_checkpoint(store: Store, name: str) -> None:
    with store.file.writing():
        sql = "DELETE FROM checkpoints WHERE name = ? RETURNING 1"
        if not store.file.rows(sql, canonical(name)):
            raise _no_checkpoint(name)


def locate(store: Store, point: Point | None) -> int:
    """The id of the last change before this point. None is the present."""
    if point is None:
        return store.history.cursor()
    if isinstance(point, int) or point.isdecimal():
        return int(point) and store.history.get(int(point)).id
    id: int | None = store.file.value(
        "SELECT change_id FROM checkpoints WHERE name = ?", canonical(point)
    )
    if id is None:
        raise _no_checkpoint(point)
    return id


def diff(store: Store, start: Point, end: Point | None, limit: int) -> list[Line]:
    with store.file.reading():
        ends = locate(store, start), locate(store, end)
        # Unlike `History.between`, this spares decoding what lies beyond the limit.
        sql = """
            SELECT first.before, last.after FROM (
                SELECT min(rowid) AS oldest, max(rowid) AS newest FROM deltas
                WHERE change_id > ? AND change_id <= ? GROUP BY record_id ORDER BY oldest)
            CROSS JOIN deltas AS first ON first.rowid = oldest
            CROSS JOIN deltas AS last ON last.rowid = newest
            WHERE first.before IS NOT last.after ORDER BY oldest LIMIT ?"""
        deltas = []
        for sides in store.file.rows(sql, *sorted(ends), limit):
            before, after = (side and _RECORD.decode(side) for side in sides)
            delta = Delta((before or after).id, before, after)
            deltas.append(delta.reversed() if ends[0] > ends[1] else delta)
        return store.describe(deltas)


def records_touched(store: Store, start: int, end: int) -> int:
    sql = "SELECT count(DISTINCT record_id) FROM deltas WHERE change_id > ? AND change_id <= ?"
    return int(store.file.value(sql, *sorted((start, end))))


def restore(store: Store, point: Point, label: str = "") -> Change | None:
    """Like undoing all since `point`, in one new change. Sources stored since then stay."""
    with store.file.writing():
        target, present = locate(store, point), store.history.cursor()
        edits = [delta.edit() for delta in store.history.between(present, target)]
        name = f"the state after change {target}" if target else "the start"
        name = name if str(point).isdecimal() else f"“{shorten(str(point))}”"
        decisions = _decisions_back_to(store, target)
        return store.commit(label or f"Restore {name}", edits, "restore", decisions)


def revert(store: Store, change_id: int) -> Change:
    """Take back one change and keep all later ones, or refuse if they depend on it."""
    with store.file.writing():
        change = store.history.get(change_id)
        deltas = store.history.between(change_id - 1, change_id)
        refusal = f"Change {change_id} cannot be reverted alone"
        if deltas and all(store.records.find(delta.id) == delta.before for delta in deltas):
            raise InvalidInput(f"Change {change_id} has already been taken back.")
        for decision in store.history.decisions(change_id):
            status = store.queue.entry(decision.proposal_id).status
            if as_decided(status) != decision.after:
                raise Outdated(f"{refusal}: proposal {decision.proposal_id} is now {status}.")
        relabelled = msgspec.structs.replace(change, label=f"Revert “{shorten(change.label)}”")
        try:
            reversal = undo.reverse(store, relabelled, "revert")
        except (Outdated, InvalidInput) as error:
            raise Outdated(f"{refusal}: {error}{_advice(store, change_id, deltas)}") from error
        if not reversal:
            raise InvalidInput(f"Change {change_id} has nothing to take back.")
        return reversal


def as_decided(status: Status) -> Status:
    """Going outdated or being superseded is nobody's decision, so the history knows neither."""
    return status if status in ("applied", "rejected") else "pending"


def _advice(store: Store, change_id: int, deltas: Sequence[Delta]) -> str:
    """Names the latest changes that built on these deltas."""
    ids = set()
    for delta in deltas:
        present = store.records.find(delta.id)
        ids.update([delta.id] if present != delta.after else [])
        if delta.before:
            needs = delta.before.references().values()
            ids.update(id for id in needs if not store.records.find(id))
        elif present:
            ids.update(record.id for record in store.records.referrers(delta.id))
    sql = """SELECT DISTINCT max(change_id) FROM json_each(?) CROSS JOIN deltas ON record_id = value
        WHERE change_id > ? GROUP BY record_id ORDER BY 1 DESC LIMIT ?"""
    listed = msgspec.json.encode(ids).decode()
    later = map(store.history.get, store.file.column(sql, listed, change_id, _NAMED_AT_MOST))
    names = ", ".join(f"{change.id} ({shorten(change.label)})" for change in later)
    return f" Later changes that build on it: {names}." if names else ""


def _decisions_back_to(store: Store, target: int) -> list[Decision]:
    sql = """SELECT proposal_id, change_id, after, skipped FROM decisions
        WHERE proposal_id IN (SELECT proposal_id FROM decisions WHERE change_id > ?)
        ORDER BY rowid"""
    then, present = {}, {}
    for id, change_id, status, skipped in store.file.rows(sql, target):
        present[id] = status, skipped
        if change_id <= target:
            then[id] = status, skipped
    decisions = []
    for id, (status, skipped) in present.items():
        old_status, old_skipped = then.get(id, ("pending", "[]"))
        if old_status != status:
            left_out = msgspec.json.decode(old_skipped if old_status == "applied" else skipped)
            decisions.append(Decision(id, status, old_status, tuple(left_out)))
    return decisions


def _no_checkpoint(name: str) -> InvalidInput:
    return InvalidInput(f"There is no checkpoint called “{shorten(name)}”.")
