"""What a new version of a source means for the chunks and proposals that rest on an older one."""

from bisect import bisect_right
from collections.abc import Iterator

from msgspec.structs import replace

from workbench.memory.choices import without
from workbench.memory.edits import Create, delete, expect, update
from workbench.memory.history import Decision
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Evidence, Span, Version
from workbench.memory.store import Store
from workbench.text import canonical, digest

VANISHED = "The new version of its source no longer says this."


class Revision:
    def __init__(self, store: Store, version: Version) -> None:
        self._store, self._version = store, version
        self._source = store.sources.of_version(version.id)
        versions = store.sources.versions(self._source.id)
        self._earlier = {v.id for v in versions[:-1]} if versions[-1] == version else set()
        self._text = canonical(store.sources.text(version.id)) if self._earlier else ""
        keys = {passage.key for passage in store.sources.passages(version.id)}
        self._intact = {
            id: [(p.start, p.end) for p in store.sources.passages(id) if p.key in keys]
            for id in self._earlier
        }

    def withdraw_pending(self) -> None:
        """Take the statements that have vanished out of the queue."""
        queue = self._store.queue
        with self._store.file.writing():
            for id in queue.ids(source_id=self._source.id) if self._earlier else ():
                proposal = queue.get(id)
                if (rest := self._rest_of(proposal)) is not proposal:
                    queue.record([Decision(id, "pending", "superseded")])
                    if rest:
                        self._store.propose(rest)

    def proposals(self) -> Iterator[Proposal]:
        """To flag the chunks whose evidence has vanished, and to clear those that have it back."""
        evidence = self._store.sources.evidence(self._source.id) if self._earlier else []
        for chunk in self._store.records.many(Chunk, dict.fromkeys(e.chunk_id for e in evidence)):
            stands = any(map(self._stands, self._store.tree.spans(chunk.id)))
            if stands == (chunk.flag == VANISHED):
                yield self._restanding(chunk, stands)

    def _stands(self, span: Span) -> bool:
        if span.version_id not in self._earlier:
            return True
        intact = self._intact[span.version_id]
        at = bisect_right(intact, span.start, key=lambda passage: passage[0])
        unchanged = at > 0 and span.end <= intact[at - 1][1]
        return unchanged or canonical(self._store.sources.quote(span)) in self._text

    def _rest_of(self, proposal: Proposal) -> Proposal | None:
        if proposal.pair:
            return proposal if all(map(self._stands, proposal.pair[1].spans)) else None
        option = proposal.options[0]
        created = [edit.record for edit in option.edits if isinstance(edit, Create)]
        gone = {r.chunk_id for r in created if isinstance(r, Evidence) and not self._stands(r.span)}
        if not gone:
            return proposal
        edits = tuple(without(option.edits, frozenset(gone)))
        left = {edit.id for edit in edits}
        checks = tuple(check for check in option.checks if check.about in left)
        marks = tuple((mark, id) for mark, id in proposal.marks if id in left)
        reason = f"New chunks on {proposal.concept}, from {self._source.title}."
        rest = replace(
            proposal, reason=reason, options=(Option("Add", edits, checks),), marks=marks
        )
        return rest if any(id[0] == Chunk.PREFIX for id in left) else None

    def _restanding(self, chunk: Chunk, stands: bool) -> Proposal:
        seen = expect(chunk, "text")
        if stands:
            finding = "has this chunk's evidence again"
            checks = (Check("Its evidence is in the new version", True, chunk.id),)
            cleared = update(chunk, flag="", standing="unchecked")
            options = [Option("Clear its flag", (seen, cleared), checks)]
        else:
            finding = "no longer has this chunk's evidence"
            checks = (Check("Its evidence is not in the new version", False, chunk.id),)
            flagged = update(chunk, flag=VANISHED, standing="unsupported")
            options = [Option("Flag it as unsupported", (seen, flagged), checks)]
            options += [] if chunk.locked else [Option("Remove it", (delete(chunk),), checks)]
        return Proposal(
            operator="verify",
            reason=f"The new version of {self._source.title} {finding}.",
            options=tuple(options),
            concept=self._store.tree.statement(chunk).concept,
            source_id=self._source.id,
            marks=((digest("revised", chunk.id, chunk.text, stands), ""),),
        )
