"""An agent's correction of a chunk, as a proposal."""

from workbench.errors import InvalidInput
from workbench.memory.edits import update
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Concept
from workbench.memory.rules import cleaned
from workbench.operators.context import Context
from workbench.operators.judging import checks
from workbench.text import canonical, digest, shorten


def correct(context: Context, chunk_id: str, text: str, reason: str) -> int:
    """Raises a plain error if the correction cannot be queued."""
    store = context.store
    chunk = store.records.get(Chunk, chunk_id)
    text = cleaned(chunk.but(text=text)).text
    if canonical(text) == canonical(chunk.text):
        raise InvalidInput("The chunk already says that.")
    mark = digest("correct", chunk.id, canonical(chunk.text), canonical(text))
    if context.offered(mark):
        raise InvalidInput("This correction already waits for review, or was rejected.")
    grounds = [store.sources.quote(span) for span in store.tree.spans(chunk.id)]
    grounds += [premise.text for premise in store.tree.premises(chunk.id)]
    unfounded = Check("It has no evidence to be checked against", None, chunk.id)
    check = checks.supported(context, text, grounds, chunk.id) if grounds else unfounded
    return store.propose(
        Proposal(
            operator="correct",
            reason=shorten(reason, 1000) or "No reason was given.",
            options=(Option("Correct", (update(chunk, text=text),), (check,)),),
            concept=store.records.get(Concept, chunk.concept_id).name,
            author=context.author,
            marks=((mark, chunk.id),),
            value=0.5,
        )
    )
