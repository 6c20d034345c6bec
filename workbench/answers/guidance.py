"""A memory's mission, directives and disposition."""

from collections.abc import Iterator, Sequence

import msgspec

from workbench.inference.prompts import prompt
from workbench.memory.edits import Create, Edit, delete, update
from workbench.memory.records import Guidance
from workbench.memory.store import Store
from workbench.text import canonical


class Guide(msgspec.Struct, frozen=True):
    mission: str = ""  # What the memory is for. It steers extraction and consolidation.
    directives: tuple[str, ...] = ()  # Hard rules for answers and pages.
    disposition: str = ""  # Their tone.

    def instructions(self) -> str:
        """What an answer's or a page's prompt says of them."""
        rules = "".join(f"\n- {canonical(directive)}" for directive in self.directives)
        parts = {"disposition": self.disposition, "directives": rules}
        return "\n".join(
            prompt(name, text=text)[0]["content"] for name, text in parts.items() if text
        )


def read(store: Store) -> Guide:
    entries = store.records.where(Guidance)
    mission, directives, disposition = (
        sorted(entry.text for entry in entries if entry.role == role)
        for role in ("mission", "directive", "disposition")
    )
    return Guide(" ".join(mission), tuple(directives), " ".join(disposition))


def edits_for(
    store: Store, mission: str | None, directives: Sequence[str] | None, disposition: str | None
) -> Iterator[Edit]:
    """None leaves that part as it is."""
    now = read(store)
    wanted = [
        Guidance(role="mission", text=now.mission if mission is None else mission),
        Guidance(role="disposition", text=now.disposition if disposition is None else disposition),
        *(
            Guidance(role="directive", text=text)
            for text in (now.directives if directives is None else directives)
        ),
    ]
    new = {(entry.role, canonical(entry.text)): entry for entry in wanted if entry.text.strip()}
    stored = store.records.where(Guidance)
    unwanted = [old for old in stored if not new.pop((old.role, canonical(old.text)), None)]
    for entry in new.values():
        if old := next((old for old in unwanted if old.role == entry.role), None):
            unwanted.remove(old)
            yield update(old, text=entry.text)
        else:
            yield Create(entry)
    yield from map(delete, unwanted)
