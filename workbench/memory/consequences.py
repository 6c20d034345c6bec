"""What follows from a change: standings, flags on derived chunks, and settled conflicts."""

from workbench.memory.edits import Delta
from workbench.memory.overlay import Overlay
from workbench.memory.records import Chunk, Conflict, Evidence, Premise
from workbench.text import canonical

NO_EVIDENCE = "Its evidence was removed."
PREMISE_LOST = "A premise was removed or lost its support."
PREMISE_CHANGED = "A premise changed."


def follow(view: Overlay) -> None:
    deltas = view.deltas()
    doubts: list[tuple[str, str]] = []  # A chunk's id, and why it needs another look.
    rewritten = set()
    for delta in deltas:
        match delta.before, delta.after:
            case Chunk() as old, Chunk() as new:
                if canonical(old.text) != canonical(new.text):
                    rewritten.add(new.id)
                    _start_afresh(view, delta, new)
                    doubts += _dependants(view, new.id, PREMISE_CHANGED)
                if new.standing == "unsupported" != old.standing:
                    doubts += _dependants(view, new.id, PREMISE_LOST)
            case Evidence(chunk_id=id), None if not _has_footing(view, id):
                doubts.append((id, NO_EVIDENCE))
    doubts += _lost_premises(view, deltas)
    for delta in deltas:
        if isinstance(delta.record, Conflict):
            _follow_conflict(view, delta)
    _flag(view, doubts, rewritten)


def _start_afresh(view: Overlay, delta: Delta, chunk: Chunk) -> None:
    """What was found about the old wording does not carry over to the new."""
    fresh = {"flag": ""} | ({"standing": "unchecked"} if chunk.standing != "disputed" else {})
    given = delta.changed_fields()
    view.put(chunk.but(**{name: value for name, value in fresh.items() if name not in given}))


def _lost_premises(view: Overlay, deltas: list[Delta]) -> list[tuple[str, str]]:
    """Chunks whose premise went; it only changed if another, saying something else, replaced it."""
    replacements: dict[str, list[str]] = {}
    for delta in deltas:
        if isinstance(delta.after, Premise):
            replacements.setdefault(delta.after.chunk_id, []).append(delta.after.premise_id)
    doubts = []
    for delta in deltas:
        if isinstance(link := delta.before, Premise):
            heirs = [view.find(id) for id in replacements.get(link.chunk_id, [])]
            wordings = {canonical(heir.text) for heir in heirs if isinstance(heir, Chunk)}
            lost = view.stored(link.premise_id)
            if isinstance(lost, Chunk) and canonical(lost.text) not in wordings:
                doubts.append((link.chunk_id, PREMISE_CHANGED if wordings else PREMISE_LOST))
    return doubts


def _flag(view: Overlay, doubts: list[tuple[str, str]], rewritten: set[str]) -> None:
    seen = set()
    while doubts:
        id, reason = doubt = doubts.pop()
        chunk = view.find(id)
        if doubt in seen or not isinstance(chunk, Chunk) or not view.stored(id):
            continue
        seen.add(doubt)
        if id in rewritten and reason != NO_EVIDENCE:
            continue  # It was reworded with this very change in view.
        lost = reason != PREMISE_CHANGED and not view.linked(Evidence, "chunk_id", id)
        if lost:
            view.put(chunk.but(flag=reason, standing="unsupported"))
        elif chunk.standing != "unsupported":
            standing = "unchecked" if chunk.standing == "supported" else chunk.standing
            view.put(chunk.but(flag=reason, standing=standing))
        doubts += _dependants(view, id, PREMISE_LOST if lost else PREMISE_CHANGED)


def _follow_conflict(view: Overlay, delta: Delta) -> None:
    """A chunk is disputed while an open conflict sets it against another chunk."""
    old, new = delta.before, delta.after
    if isinstance(old, Conflict) and isinstance(new, Conflict) and new.status == "open":
        sides = set(new.references().values())
        if len(old.references()) == 2 and len(sides) < 2:
            view.put(new.but(status="repaired"))  # One of its chunks is gone.
    for id in {id for side in (old, new) if side for id in side.references().values()}:
        chunk = view.find(id)
        if not isinstance(chunk, Chunk) or chunk.standing == "unsupported":
            continue
        conflicts = view.linked(Conflict, "first_id", id) + view.linked(Conflict, "second_id", id)
        if any(c.status == "open" and len(set(c.references().values())) == 2 for c in conflicts):
            view.put(chunk.but(standing="disputed"))
        elif chunk.standing == "disputed":
            view.put(chunk.but(standing="unchecked"))


def _dependants(view: Overlay, id: str, reason: str) -> list[tuple[str, str]]:
    return [(link.chunk_id, reason) for link in view.linked(Premise, "premise_id", id)]


def _has_footing(view: Overlay, id: str) -> bool:
    chunk = view.find(id)
    if not isinstance(chunk, Chunk) or chunk.origin == "hand":
        return True
    return bool(view.linked(Evidence, "chunk_id", id) or view.linked(Premise, "chunk_id", id))
