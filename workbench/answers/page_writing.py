"""The writer's part of a refresh: a whole page, or a few edits to one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase
from typing import Literal

import msgspec

from workbench.answers import guidance
from workbench.answers.citing import Cited, Note, cited, listing
from workbench.inference.schemas import Schema, one_of, some_of
from workbench.memory.proposals import Check
from workbench.memory.records import Block, Chunk, Page
from workbench.memory.stamps import stamped_id
from workbench.operators.context import Context
from workbench.operators.judging import checks
from workbench.operators.judging.likeness import overlap
from workbench.operators.retrieve import Catalogue
from workbench.search.recall import described
from workbench.search.words import vocabulary
from workbench.text import canonical, shorten, token_estimate

_MOST_PARAGRAPHS = 20
_FEW = 3
_REPEATS = 0.85  # The share of their words that two paragraphs have in common.
_VERDICTS = {True: "Supported", False: "May say more than it cites", None: "Not checked"}


class Written(msgspec.Struct):
    section: str
    text: str
    notes: list[int] = []


class Whole(msgspec.Struct):
    paragraphs: list[Written]


class Step(msgspec.Struct):
    action: Literal["add", "replace", "remove", "rename"]
    paragraph: str
    section: str = ""
    text: str = ""
    notes: list[int] = []


class Steps(msgspec.Struct):
    edits: list[Step]


@dataclass
class Drafting:
    """A page's blocks while they are being rewritten."""

    context: Context
    page: Page
    blocks: list[Block]
    checks: dict[str, list[Check]] = field(default_factory=dict)  # By block.

    @cached_property
    def guide(self) -> guidance.Guide:
        return guidance.read(self.context.store)

    @cached_property
    def point(self) -> str:
        """The question without a closing "in FIELD", which all that names the field would match."""
        store, question = self.context.store, self.page.question
        point, _, setting = question.rpartition(" in ")
        named = Catalogue(store).mentions(setting) if vocabulary(point) else ()
        return point if any(map(store.tree.child_ids, named)) else question

    def work_in(self, notes: Sequence[Note]) -> None:
        if not self.context.writer.profile.large:
            self._write_by_concept(notes)
        elif self.blocks:
            self._revise(notes)
        else:
            for section, claim in self._paragraphs(notes, _MOST_PARAGRAPHS):
                if not self._repeats(claim):
                    self._add(claim, section)

    def quote(self, note: Note, section: str) -> None:
        """Add a note in its own words, unless the page cites it already.

        Not under directives, one of which may be why the writer left it out.
        """
        stamp = note.grounds[0].stamp
        if not self.guide.directives and not any(stamp in block.cites for block in self.blocks):
            self._add(Cited(note.line, note.grounds, True), section)

    def _write_by_concept(self, notes: Sequence[Note]) -> None:
        """Given a whole page, all but large writers pad and invent. So: a few notes at a time."""
        concepts: dict[str, list[Note]] = {}
        for note in notes:
            concepts.setdefault(note.grounds[0].title, []).append(note)
        chunks = self.context.store.records.many(Chunk, (note.grounds[0].id for note in notes))
        positions = {chunk.id: chunk.position or 0 for chunk in chunks}
        for done, (concept, own) in enumerate(sorted(concepts.items(), key=lambda c: -len(c[1]))):
            self.context.task.progress("Writing", done, len(concepts))
            section = self.section_of(concept)
            own.sort(key=lambda note: positions.get(note.grounds[0].id, 0))
            for start in range(0, len(own), _FEW):
                few = own[start : start + _FEW]
                # One note by itself needs no wording, unless there is guidance to follow.
                worded = len(few) > 1 or self.guide.instructions()
                for _, claim in self._paragraphs(few, 1, section) if worded else ():
                    if claim.supported is False:
                        self.context.note(f"Left out as unsupported: “{shorten(claim.text, 200)}”")
                    else:
                        self._add(claim, section)
                for note in few:
                    self.quote(note, section)

    def _repeats(self, claim: Cited) -> bool:
        """A writer that has said everything may start over under new headings."""
        stamps = {ground.stamp for ground in claim.cites}
        alike = (block for block in self.blocks if overlap(block.text, claim.text) >= _REPEATS)
        return any(stamps.issubset(block.cites) for block in alike)

    def section_of(self, concept: str) -> str:
        for block in self.blocks:
            chunks = described(self.context.store, map(stamped_id, block.cites))
            if any(chunk.concept == concept for chunk in chunks):
                return block.section
        return concept

    def _paragraphs(
        self, notes: Sequence[Note], most: int, section: str = ""
    ) -> list[tuple[str, Cited]]:
        narrow = _narrow(notes) | {"paragraphs": {"minItems": 1, "maxItems": most}}
        narrow |= {"section": one_of([section])} if section else {}
        reply = self.context.ask(
            "page", self._values(notes), Whole, narrow=narrow, tokens=_room(notes, most)
        )
        return [
            (canonical(p.section), cited(self.context, p.text, p.notes, notes))
            for p in reply.paragraphs
        ]

    def _revise(self, notes: Sequence[Note]) -> None:
        """The writer sees only the paragraphs nearest to the notes, and edits them by letter."""
        shown = self._nearest(notes)
        outline = "\n".join(f"{at}. ({b.section}) {canonical(b.text)}" for at, b in shown.items())
        most, values = len(notes) + 2, self._values(notes) | {"page": outline}
        narrow = _narrow(notes) | {"paragraph": one_of(shown), "edits": {"maxItems": most}}
        reply = self.context.ask(
            "page_delta", values, Steps, narrow=narrow, tokens=_room(notes, most)
        )
        for step in reply.edits:
            id = shown[step.paragraph].id if step.paragraph in shown else None
            if target := next((block for block in self.blocks if block.id == id), None):
                self._take(step, target, notes)
            else:
                self.context.note(f"An edit named no paragraph of the page: “{shorten(step.text)}”")

    def _take(self, step: Step, target: Block, notes: Sequence[Note]) -> None:
        section = canonical(step.section) or target.section
        if step.action == "rename":
            old = target.section
            self.blocks = [b.but(section=section) if b.section == old else b for b in self.blocks]
        elif step.action == "remove":
            self.blocks = [b for b in self.blocks if b is not target or b.by_hand]
        elif step.action == "replace" and not target.by_hand:
            self._replace(step, target, notes)
        else:
            claim = cited(self.context, step.text, step.notes, notes)
            self._add(claim, section, after=target if section == target.section else None)

    def _replace(self, step: Step, target: Block, notes: Sequence[Note]) -> None:
        if not step.text.strip() or canonical(step.text) == canonical(target.text):
            return
        (keeps,) = checks.kept(self.context, [target.text], step.text, target.id)
        old = list(map(Note.of, described(self.context.store, map(stamped_id, target.cites))))
        numbers = [*range(1, len(old) + 1), *(len(old) + n for n in step.notes if n > 0)]
        claim = cited(self.context, step.text, numbers, [*old, *notes])
        cites = dict.fromkeys((*target.cites, *(ground.stamp for ground in claim.cites)))
        self.blocks[self.blocks.index(target)] = target.but(text=claim.text, cites=tuple(cites))
        self.checks[target.id] = [_check(claim), keeps]

    def _add(self, claim: Cited, section: str, after: Block | None = None) -> None:
        if not claim.text or any(canonical(b.text) == claim.text for b in self.blocks):
            return
        if not claim.cites:
            self.context.note(f"Left out “{shorten(claim.text)}”, which cites nothing.")
            return
        cites = tuple(ground.stamp for ground in claim.cites)
        block = Block(page_id=self.page.id, text=claim.text, section=section, cites=cites)
        insert(self.blocks, block, after)
        self.checks[block.id] = [_check(claim)]

    def _nearest(self, notes: Sequence[Note]) -> dict[str, Block]:
        room, near = self.context.writer.profile.passage_tokens, list[Block]()
        words = vocabulary(" ".join(note.text for note in notes))
        alike = sorted(self.blocks, key=lambda b: -len(words & vocabulary(f"{b.section} {b.text}")))
        for block in alike[: len(ascii_uppercase)]:
            if (cost := token_estimate(block.text)) <= room or not near:
                near.append(block.but(text=shorten(block.text, 3 * max(room, 1))))
                room -= cost
        order = [block.id for block in self.blocks]
        return dict(
            zip(ascii_uppercase, sorted(near, key=lambda b: order.index(b.id)), strict=False)
        )

    def _values(self, notes: Sequence[Note]) -> dict[str, str]:
        rules = self.guide.instructions()
        return {"question": self.page.question, "notes": listing(notes), "guidance": rules}


def insert(blocks: list[Block], block: Block, after: Block | None = None) -> None:
    """After `after`, or else at the end of its section, or else at the end."""
    fellows = [after] if after else [b for b in blocks if b.section == block.section]
    blocks.insert(blocks.index(fellows[-1]) + 1 if fellows else len(blocks), block)


def _check(claim: Cited) -> Check:
    return Check(f"{_VERDICTS[claim.supported]}: “{shorten(claim.text)}”", claim.supported)


def _narrow(notes: Sequence[Note]) -> dict[str, Schema]:
    return {
        "notes": some_of(range(1, len(notes) + 1), most=6, least=1),
        "section": {"maxLength": 120},
    }


def _room(notes: Sequence[Note], paragraphs: int) -> int:
    """Tokens for a reply that says all that the notes do."""
    return token_estimate(listing(notes)) + 50 * paragraphs + 100
