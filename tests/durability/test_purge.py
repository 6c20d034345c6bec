from contextlib import suppress

import pytest

import workbench
from tests.support.states import curated, propose, sourced_chunk, store_source, texts
from workbench.errors import BadReply, InvalidInput
from workbench.memory import curation
from workbench.memory.edits import Create, delete, update
from workbench.memory.records import Block, Chunk, Conflict, Page, Statement
from workbench.text import shorten, text_key

SECRETS = [
    "The zorblat trial was halted after three patients relapsed.",
    "Quixum doses above nine milligrams were never approved by the board.",
    "Vexilor failed.",
    "The sponsor withheld the wumbrel figures from every regulator involved.",
    "Nobody at the clinic ever reported the grindlow readings.",
    "变异步长控制搜索范围",
]
MARKERS = ["zorblat", "uixum", "exilor", "wumbrel", "grindlow", "步", "onfidential"]
KEPT = "Elitism keeps the best individual in the population."


def traces(memory):
    data = b"".join(path.read_bytes() for path in memory.path.parent.iterdir())
    return [marker for marker in MARKERS if marker.encode() in data]


def chunk(memory, text):
    return memory.store.tree.saying(text)[0]


@pytest.fixture
def secret(memory):
    """A source whose wording has spread to every place where it can go."""
    source, spans = store_source(memory, "Confidential report", *SECRETS, KEPT)
    call = memory.store.queue.add_call({"messages": [{"content": f"Read:\n{SECRETS[3]}"}]})
    memory.store.queue.add_call({"messages": [{"content": f"Is this so? {SECRETS[2]}"}]})
    ids = [
        propose(memory, sourced_chunk(memory, "Trials", span), source_id=source.id, calls=(call,))
        for span in spans
    ]
    memory.apply(*ids[:3], *ids[5:])
    memory.reject(ids[3])
    first, second, third, chinese = (chunk(memory, SECRETS[n]) for n in (0, 1, 2, 5))
    propose(memory, [update(first, text="A trial ended.")], "update")
    memory.edit(f"Reword “{shorten(first.text, 45)}”", [update(first, text="A trial stopped.")])
    incoming = Statement(SECRETS[4], "Trials", (spans[4],))
    conflict = Conflict(first=memory.store.tree.statement(second), second=incoming)
    memory.edit("Note", [Create(conflict.but(first_id=second.id))])
    memory.edit(f"Delete “{third.text}”", map(delete, (second, third, chinese)))
    page = Page(name="Safety", question="Is it safe?")
    block = Block(page_id=page.id, text=f"In short, no. {SECRETS[1]} See the trials.")
    memory.edit("Answer", [Create(page), Create(block)])
    memory.edit("Shorten", [update(block, text="No.")])
    memory.edit("Tag “Confidential report”", [update(source, tags=("private",))])
    memory.store.memos.put({"last question": SECRETS[4], "other": "Something else."})
    memory.store.vectors.put("embedder", {text_key(t): b"12" for t in (SECRETS[0], KEPT)})
    return source


def test_removal_shows_what_is_affected_and_undo_restores_it(memory, run):
    source, (only, shared, waiting) = store_source(memory, "First", "A.", "B.", "D.")
    _, other = store_source(memory, "Second", "B.")
    memory.edit("Add", sourced_chunk(memory, "X", only))
    memory.edit("Add", sourced_chunk(memory, "X", shared, *other))
    derived = Chunk(concept_id=chunk(memory, "A.").concept_id, text="C.", origin="derived")
    memory.edit("Infer", curation.new_chunk(derived, premises=[chunk(memory, "A.").id]))
    id = propose(memory, sourced_chunk(memory, "X", waiting), source_id=source.id)
    before = curated(memory)
    run("remove-source", "First", "--dry-run")
    assert [line.after for line in memory.source_removal(source.id).lines] == ["A.", "C."]
    run("remove-source", "First")
    standings = [chunk(memory, text).standing for text in ("A.", "B.", "C.")]
    assert standings == ["unsupported", "unchecked", "unsupported"]
    assert memory.store.tree.spans(chunk(memory, "B.").id) == tuple(other)
    assert [listed["removed"] for listed in run("sources")] == [False, True]
    assert memory.store.queue.ids() == []
    memory.undo()
    assert (curated(memory), memory.store.queue.ids()) == (before, [id])


@pytest.mark.parametrize("removed_first", [False, True])
def test_a_purge_leaves_no_trace_in_the_bytes_and_undo_still_works(memory, secret, removed_first):
    if removed_first:
        memory.remove_source(secret.id)
    assert traces(memory) == MARKERS
    with workbench.open(memory.path) as other:
        other.purge_source(secret.id)
    assert (traces(memory), memory.check()) == ([], [])
    assert texts(memory) == ["A trial stopped.", KEPT]
    assert list(memory.store.vectors.of_keys("embedder", map(text_key, SECRETS))) == []
    assert memory.store.memos.get("other")
    present, steps = curated(memory), 0
    while memory.store.history.to_undo():
        assert chunk(memory, KEPT).standing == "unsupported"
        memory.undo()
        steps += 1
    assert curated(memory) == {}
    for _ in range(steps):
        memory.redo()
    assert (curated(memory), traces(memory), memory.check()) == (present, [], [])


def test_a_purge_spares_what_came_from_elsewhere(memory):
    shared = "Step sizes shrink as the search nears the optimum."
    ours, (span,) = store_source(memory, "Ours", shared)
    theirs, spans = store_source(memory, "Theirs", shared)
    waiting = propose(memory, sourced_chunk(memory, "B", spans[0], span), source_id=theirs.id)
    similar = memory.add("A", "Step sizes shrink as the search goes on.")
    memory.edit("Delete", [delete(similar)])
    memory.store.queue.add_call({"reply": "Unrelated."})
    memory.purge_source(ours.id)
    memory.undo()
    memory.apply(waiting)
    assert texts(memory) == [similar.text, shared]
    assert memory.store.tree.spans(chunk(memory, shared).id) == tuple(spans)
    assert len(memory.store.queue.calls()) == 1


def test_the_confirmation_says_what_stays_and_backups_can_go_too(memory, secret, run):
    backup = memory.back_up()
    backup.path.with_name(".interrupted.partial").write_text(SECRETS[0])
    question = run("remove-source", secret.id, "--purge", input="n\n", fails=True)
    for words in ("cannot be undone", "that you keep stay", "stays in 1 backup"):
        assert words in question
    assert traces(memory) == MARKERS
    run("remove-source", secret.id, "--purge", "--backups", "--yes")
    assert len(memory.backups()) == 1
    assert not any(b"zorblat" in path.read_bytes() for path in backup.path.parent.iterdir())


def test_an_ambiguous_title_purges_nothing(memory):
    for text in ("One.", "Two."):
        store_source(memory, "Notes", text)
    with pytest.raises(InvalidInput, match="Several sources"):
        memory.purge_source("Notes")


def test_a_purge_reaches_all_that_ingestion_operators_and_answers_wrote(memory, ollama):
    memory.add("Trials", "The trial was not halted.")
    ollama.fallback = lambda request: {"sentence": "A trial of zorblat had problems."}
    memory.ingest_text(" ".join(SECRETS), "Confidential report", verbatim=True)
    memory.apply_all()
    for operator in ("verify", "extract", "compress", "generalize", "tidy"):
        memory.propose(operator, budget=3)
    with suppress(BadReply):
        memory.ask("What happened in the trial?", passages=True)
    memory.restore(1)
    memory.purge_source("Confidential report")
    assert (traces(memory), memory.check()) == ([], [])


def test_an_imported_source_is_purged_and_its_import_still_undoes(memory, secret, tmp_path_factory):
    folder = tmp_path_factory.mktemp("other")
    memory.export(folder / "all.jsonl")
    with workbench.open(tmp_path_factory.mktemp("imported") / "new.memory") as other:
        other.import_(folder / "all.jsonl", index=False)
        other.purge_source(secret.id)
        assert (traces(other), other.check()) == ([], [])
        other.undo()
        assert (curated(other), other.check()) == ({}, [])
