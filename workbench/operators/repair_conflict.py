"""The ways to settle a conflict. Only the first two need a writer."""

from collections.abc import Iterator
from datetime import date
from functools import partial

import msgspec

from workbench.errors import BadReply, ModelUnavailable
from workbench.inference.language import language_of
from workbench.memory.curation import concept_named, new_chunk, support
from workbench.memory.edits import Create, Edit, Update, delete, expect, update
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Conflict, Evidence, Statement
from workbench.memory.store import Store
from workbench.operators.context import Context
from workbench.operators.ingestion.claims import Claim
from workbench.operators.judging import checks
from workbench.operators.operator import Opportunity, Scope
from workbench.search.words import vocabulary
from workbench.text import canonical, digest


class Repair(msgspec.Struct):
    statement: str


def conflict_between(old: Claim, new: Claim) -> Conflict:
    return Conflict(
        id=Conflict.PREFIX + digest(old.chunk.id, old.chunk.text, new.statement),
        first=old.statement,
        second=new.statement,
        first_id=old.chunk.id,
    )


def repair(
    context: Context, conflict: Conflict, old: Claim, new: Claim, *, write: bool
) -> Proposal:
    """The default loses nothing: the writer's repair, or else keeping both as disputed."""
    ways = _Ways(context, conflict, old, new)
    written = list(ways.written()) if write else []
    sound = [option for option in written if any(c.passed is not False for c in option.checks)]
    if ways.calls and not sound:
        context.note("The writer found no wording that keeps both sides of a conflict.")
    options = [*sound, *ways.without_writer(), *(o for o in written if o not in sound)]
    return Proposal(
        operator="repair-conflict",
        reason=f"Two statements on {old.statement.concept} contradict each other.",
        options=tuple(options),
        concept=old.statement.concept,
        pair=(old.statement, new.statement),
        is_conflict=True,
        on_reject=(Create(conflict),),
        marks=((conflict.id, ""),),
        calls=tuple(ways.calls),
    )


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    inside = None if scope.is_whole else {chunk.id for chunk in scope.chunks(context.store)}
    write = bool(context.models.settings.model)
    for conflict in context.store.records.where(Conflict, status="open"):
        if inside is None or not inside.isdisjoint(conflict.references().values()):
            old, new = sides(context.store, conflict)
            fates = context.store.queue.fates(conflict.id)
            # Someone who points at a conflict wants its repairs even after rejecting them once.
            if "pending" not in fates and (scope.chunk_ids or "rejected" not in fates):
                mark = digest("repair", conflict.id, context.store.history.cursor())
                propose = partial(_repairs, context, conflict, old, new, write, mark)
                yield Opportunity(mark, 1, propose, calls=int(write))


def sides(store: Store, conflict: Conflict) -> tuple[Claim, Claim]:
    """Both as they stand now, a stored one first."""
    one = claim_for(store, conflict.first_id, conflict.first)
    other = claim_for(store, conflict.second_id, conflict.second)
    return (other, one) if one.edits and not other.edits else (one, other)


def claim_for(store: Store, chunk_id: str | None, statement: Statement) -> Claim:
    for chunk in store.records.many(Chunk, [chunk_id or ""]) or store.tree.saying(statement.text):
        return Claim.stored(store, chunk)
    home = concept_named(store, statement.concept)
    origin = "source" if statement.spans else "hand"
    chunk = Chunk(concept_id=home.id, text=statement.text).but(origin=origin)
    return Claim(chunk, statement, (Create(home), *new_chunk(chunk, statement.spans)))


def _repairs(
    context: Context, conflict: Conflict, old: Claim, new: Claim, write: bool, mark: str
) -> Iterator[Proposal]:
    proposal = repair(context, conflict, old, new, write=write)
    yield msgspec.structs.replace(proposal, marks=(*proposal.marks, (mark, "")))


class _Ways:
    def __init__(self, context: Context, conflict: Conflict, old: Claim, new: Claim) -> None:
        self._context, self._conflict, self._old, self._new = context, conflict, old, new
        self._texts = (old.chunk.text, new.chunk.text)
        self._rewritable = not old.chunk.locked and not new.chunk.locked
        self.calls: list[int] = []

    def written(self) -> Iterator[Option]:
        context, made = self._context, len(self._context.calls)
        prompts = {"State the conditions": "repair_conditions"}
        try:
            if self._rewritable and (context.writer.profile.capable or context.again):
                prompts["Explain both"] = "repair_general"
            for label, name in prompts.items() if self._rewritable else ():
                values = dict(zip(("first", "second"), self._texts, strict=True))
                text = canonical(context.ask(name, values, Repair).statement)
                if self._is_usable(text, whole=name == "repair_conditions"):
                    kept = checks.kept(context, self._texts, text, self._old.chunk.id)
                    added = checks.supported(context, text, self._texts, self._old.chunk.id)
                    yield self._option(label, self._combined(text), (*kept, added))
        except (BadReply, ModelUnavailable) as error:
            context.note(f"A conflict comes without a written repair. {error}")
        self.calls = context.calls[made:]

    def without_writer(self) -> Iterator[Option]:
        old, new = self._old, self._new
        if new.edits:
            sides = {"first_id": old.chunk.id, "second_id": new.chunk.id}
            statements = {"first": old.statement, "second": new.statement}
            linked = Update(self._conflict.id, {}, sides | statements)
            yield self._option("Keep both, as disputed", [*new.edits, linked], status="open")
        yield self._option("Keep both: they do not conflict", list(new.edits), status="dismissed")
        yield self._over_time()
        if not new.chunk.locked:
            yield self._option("Keep the old", [] if new.edits else [delete(new.chunk)])
        if not old.chunk.locked:
            yield self._option("Keep the new", self._replaced())
        if self._rewritable:
            yield self._option("Write my own", self._combined(" ".join(self._texts)))

    def _is_usable(self, text: str, *, whole: bool) -> bool:
        """In the statements' language and, if `whole`, with most of what sets each apart."""
        words, first, second = (vocabulary(t) for t in (text, *self._texts))
        own = [side for side in (first - second, second - first) if side]
        has_both = (
            all(2 * len(side & words) >= len(side) for side in own)
            if whole
            else bool(words & (first | second))
        )
        languages = set(map(language_of, self._texts))
        return has_both and text not in self._texts and language_of(text) in languages

    def _combined(self, text: str) -> list[Edit]:
        old, new = self._old, self._new
        evidence = support(old.chunk.id, new.statement.spans)
        rest = evidence if new.edits else [delete(new.chunk, heir=old.chunk)]
        return [update(old.chunk, text=text), *rest]

    def _replaced(self) -> list[Edit]:
        old, new = self._old, self._new
        if not new.edits:
            return [delete(old.chunk)]
        # Rewording, not replacing, keeps a sibling proposal from bringing the old one back.
        evidence = [delete(Evidence.of(old.chunk.id, span)) for span in old.statement.spans]
        rewording = update(old.chunk, text=new.chunk.text, origin=new.chunk.origin)
        return [rewording, *evidence, *support(old.chunk.id, new.statement.spans)]

    def _over_time(self) -> Option:
        earlier, later = self._old, self._new
        if "" < self._date(later) < self._date(earlier):
            earlier, later = later, earlier
        when = self._date(later) or date.today().isoformat()
        dated = [update(earlier.chunk, valid_until=when), update(later.chunk, valid_from=when)]
        return self._option(f"It changed, as of {when}", [*self._new.edits, *dated])

    def _date(self, claim: Claim) -> str:
        sources = self._context.store.sources
        dates = (sources.of_version(span.version_id).date for span in claim.statement.spans)
        return claim.chunk.valid_from or max(dates, default="")

    def _option(
        self,
        label: str,
        edits: list[Edit],
        checks: tuple[Check, ...] = (),
        status: str = "repaired",
    ) -> Option:
        old, new, conflict = self._old, self._new, self._conflict
        seen = [
            expect(claim.chunk, "text") for claim in (old, new) if claim is old or not claim.edits
        ]
        settled = Update(conflict.id, {"status": "open"}, {"status": status})
        return Option(label, (*old.edits, *seen, Create(conflict), *edits, settled), checks)
