"""Turns findings into proposals: additions grouped by concept, and each conflict on its own."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from workbench.errors import BadReply
from workbench.formats.document import Sentence
from workbench.memory.curation import new_relation, support
from workbench.memory.edits import Create, expect, update
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Citation, Concept, Relation, Span, Statement, Version
from workbench.operators import connect
from workbench.operators.add import Additions
from workbench.operators.context import Context
from workbench.operators.extract import Finding, quoted
from workbench.operators.ingestion.claims import Claim, Match, Neighbours, statement_mark
from workbench.operators.ingestion.restatement import restatement
from workbench.operators.judging import checks
from workbench.operators.repair_conflict import conflict_between, repair
from workbench.text import digest

_CARD_SIZE = 12  # chunks


class Placement:
    def __init__(
        self,
        context: Context,
        neighbours: Neighbours,
        version: Version,
        emit: Callable[[Proposal], int | None],
        write: bool,
    ) -> None:
        self._context, self._version, self._emit, self._write = context, version, emit, write
        self._source = context.store.sources.of_version(version.id)
        self.neighbours = neighbours
        self.held: dict[str, Additions] = {}  # By concept. They wait for more on the same concept.
        self._related: set[str] = set()

    def place(self, finding: Finding, concept: Concept, calls: Sequence[int]) -> None:
        claim = self._claim(finding, concept)
        match, check = None, replace(finding.check, about=claim.chunk.id)
        if index := self._context.optional_index:
            (vector,) = index.embed([finding.text], self._context.task)
            match = self.neighbours.match(finding.text, vector)
        self.neighbours.remember(finding.text)
        if match:
            self.offer(match, claim, _marks(finding, ""), calls)
            return
        card = self.held.setdefault(concept.id, Additions(concept))
        self._relate(card, claim)
        card.claims.append(claim)
        card.checks.append(check)
        if not index:
            card.checks.append(Check("Not compared with the memory", None, claim.chunk.id))
        card.marks += _marks(finding, claim.chunk.id)
        card.calls += calls
        self.neighbours.add([claim])
        if len(card.claims) >= _CARD_SIZE:
            self.release([concept.id])

    def place_if_conflicting(self, findings: Sequence[Finding]) -> int:
        """Even a sentence that is no key claim matters when it contradicts the memory."""
        context, found = self._context, 0
        if not findings or not context.optional_index:
            return 0
        vectors = context.index.embedder.embed([f.text for f in findings], context.task)
        for finding, vector in zip(findings, vectors, strict=True):
            match = self.neighbours.match(finding.text, vector, pending=False)
            if match and match.comparison.bearing == "conflict":
                home = self.neighbours.catalogue.get(match.other.chunk.concept_id)
                self.offer(match, self._claim(finding, home), _marks(finding, ""), ())
                found += 1
        return found

    def restore(self, chunk: Chunk, sentence: Sentence) -> None:
        """Offer a sentence as evidence for the identical chunk, which has lost its own."""
        mark = digest("evidence", chunk.id, self._version.id)
        if self._context.offered(mark):
            return
        evidence = support(chunk.id, self._spans([sentence]))
        edits = (expect(chunk, "text"), *evidence, update(chunk, standing="supported", flag=""))
        proposal = Proposal(
            operator="update",
            reason=f"{self._source.title} supports a chunk that had lost its evidence.",
            options=(Option("Add the evidence", edits, (quoted(sentence).check,)),),
            concept=self._context.store.records.get(Concept, chunk.concept_id).name,
            source_id=self._source.id,
            marks=((mark, ""),),
        )
        self._emit(proposal)

    def offer(
        self, match: Match, claim: Claim, marks: Sequence[tuple[str, str]], calls: Sequence[int]
    ) -> None:
        if match.comparison.bearing == "conflict":
            conflict = conflict_between(match.other, claim)
            proposal = repair(self._context, conflict, match.other, claim, write=self._write)
        else:
            proposal = restatement(match, claim)
        texts = (match.other.chunk.text, claim.chunk.text)
        opinion = checks.on_pair(self._context, *texts, match.comparison.bearing)
        options = (replace(o, checks=(*o.checks, *opinion)) for o in proposal.options)
        carries = (statement_mark(texts[0]),) if match.other.edits else ()
        proposal = replace(proposal, options=tuple(options), carries=carries)
        # After the additions, which may hold the chunk that it is about.
        fields = {
            "marks": (*marks, *proposal.marks),
            "calls": (*calls, *proposal.calls),
            "value": -1,
        }
        self._emit(replace(proposal, source_id=self._source.id, **fields))

    def release(self, concept_ids: Sequence[str]) -> None:
        for card in map(self.held.pop, concept_ids):
            if card.claims and (id := self._emit(card.proposal(self._source))):
                self.neighbours.queued(card.claims, id)

    def _claim(self, finding: Finding, concept: Concept) -> Claim:
        verbatim = finding.text == finding.sentences[0].text
        standing = "supported" if verbatim or finding.check.passed else "unchecked"
        chunk = Chunk(concept_id=concept.id, text=finding.text, kind=finding.kind, origin="source")
        statement = Statement(finding.text, concept.name, self._spans(finding.sentences))
        catalogue = self.neighbours.catalogue
        return Claim.incoming(catalogue, chunk.but(standing=standing), statement)

    def _spans(self, sentences: Sequence[Sentence]) -> tuple[Span, ...]:
        return tuple(Span(self._version.id, s.start, s.end) for s in sentences)

    def _relate(self, card: Additions, claim: Claim) -> None:
        catalogue, home = self.neighbours.catalogue, card.concept
        for other in map(catalogue.get, catalogue.mentions(claim.chunk.text)):
            mark = connect.mark_of(home, other)
            if other.id in card.relations:
                relation_id = next(
                    e.id for e in card.relations[other.id] if e.id[0] == Relation.PREFIX
                )
                citation = Citation(relation_id=relation_id, chunk_id=claim.chunk.id)
                card.relations[other.id].append(Create(citation))
            elif not (
                mark in self._related
                or connect.are_related(self._context.store, home, other)
                or self._context.offered(mark)
            ):
                self._related.add(mark)
                branch = self._context.branch()
                try:
                    found = connect.relate(
                        branch, home, other, [claim.chunk.text], write=self._write
                    )
                except BadReply:
                    found = connect.relate(branch, home, other, [claim.chunk.text], write=False)
                relation, check = found
                edits = new_relation(relation, [claim.chunk.id])
                card.relations[other.id] = [*catalogue.ensure(other), *edits]
                card.checks.append(check)
                card.marks.append((mark, relation.id))
                card.calls += branch.calls


def _marks(finding: Finding, record_id: str) -> list[tuple[str, str]]:
    """Its last sentence counts as offered too, so that a rejection holds for any rewording."""
    texts = {finding.text, finding.sentences[-1].text}
    return [(statement_mark(text), record_id) for text in sorted(texts)]
