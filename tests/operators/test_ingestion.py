import re
import threading

import pytest

import workbench
from tests.support.fake_ollama import Raw, prompt_of
from workbench.errors import Cancelled, ModelUnavailable, Outdated
from workbench.memory.edits import update
from workbench.memory.proposals import Choice
from workbench.memory.records import Chunk, Concept, Conflict, Relation
from workbench.settings import Settings
from workbench.task import Task

PARAGRAPHS = [
    "Basalt is a dark volcanic rock that forms when lava cools quickly at the surface. Basalt "
    "makes up most of the ocean floor. Thick flows of basalt crack into columns as they shrink.",
    "Sourdough is bread leavened by wild yeast and lactic acid bacteria living in a starter. The "
    "acids give sourdough its taste. A slow fermentation overnight keeps the loaf fresh for days.",
    "Tides are the daily rise and fall of the sea under the pull of the Moon and the Sun. Spring "
    "tides come at full moon and at new moon. Narrow bays funnel the water and raise the range.",
]
TEXT = "\n\n".join(PARAGRAPHS)


def keeps_everything(request):
    """Plays a small writer: the concept is the first word."""
    lines = re.findall(r"^(\d+)\. (\w+)", prompt_of(request), re.MULTILINE)
    return {"concept": lines[0][1], "keep": [int(number) for number, _ in lines]}


@pytest.fixture
def writer(ollama):
    ollama.fallback = keeps_everything
    return ollama


@pytest.fixture
def capable(memory, ollama):
    memory.configure(Settings.current("large"))
    return ollama


def topic(concept, *chunks):
    written = [{"sentences": numbers, "text": text, "kind": "fact"} for numbers, text in chunks]
    return {"topics": [{"concept": concept, "chunks": written, "description": "What it is."}]}


def texts(memory):
    return sorted(chunk.text for chunk in memory.store.records.where(Chunk))


def names(memory):
    return [concept.name for concept in memory.store.records.where(Concept)]


def option(card, label):
    labels = [option.label for option in card.proposal.options]
    return Choice(card.entry.id, next(n for n, text in enumerate(labels) if text.startswith(label)))


def exported(memory, folder):
    memory.export(folder)
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.md")}


def test_a_text_becomes_cards_by_concept_whose_chunks_point_to_their_spans(memory, writer):
    memory.ingest_text(TEXT)
    assert texts(memory) == []
    assert [card.proposal.concept for card in memory.review()] == ["Basalt", "Sourdough", "Tides"]
    assert all(card.proposal.calls for card in memory.review())
    calls = len(writer.requests)
    for card in reversed(memory.review()):
        memory.apply(card.entry.id)
    assert len(writer.requests) == calls
    chunks = memory.store.records.where(Chunk)
    assert len(chunks) == 9
    for chunk in chunks:
        assert memory.source_wording(memory.store.tree.spans(chunk.id)) == chunk.text


def test_the_same_text_under_another_name_costs_nothing(memory, writer, tmp_path):
    memory.ingest_text(TEXT)
    calls = len(writer.requests)
    (copy := tmp_path / "copy.txt").write_text(TEXT.replace("\n", "\r\n"), newline="")
    report = memory.ingest(copy)
    assert (report.proposals, len(writer.requests)) == ([], calls)
    assert "already known" in report.summary


def test_a_changed_paragraph_alone_is_read_and_lost_evidence_is_flagged(memory, writer, tmp_path):
    (file := tmp_path / "notes.txt").write_text(TEXT)
    memory.ingest(file)
    memory.apply_all()
    writer.requests.clear()
    old, new = "The acids give sourdough its taste.", "Sourdough needs a very hot oven."
    file.write_text(TEXT.replace(old, new))
    memory.ingest(file)
    (prompt,) = writer.prompts()
    assert new in prompt
    assert "Basalt" not in prompt
    memory.apply_all()
    assert len(memory.store.sources.all()) == 1
    assert memory.store.tree.saying(new)
    assert [k.text for k in memory.store.records.where(Chunk, standing="unsupported")] == [old]


def test_an_identical_statement_is_known_and_nothing_is_proposed(memory, writer):
    memory.add("Selection", "Elitism keeps the best individual.")
    report = memory.ingest_text("Elitism keeps the  best individual.")
    assert "1 statement already known" in report.summary
    assert (memory.review(), writer.requests) == ([], [])
    assert texts(memory) == ["Elitism keeps the best individual."]


def test_more_on_a_known_subject_is_an_addition_to_its_concept(memory):
    first = memory.add("Adam", "Adam uses momentum.")
    memory.ingest_text("Adam uses bias correction.", verbatim=True)
    assert [card.proposal.operator for card in memory.review()] == ["add"]
    memory.apply_all()
    assert memory.store.records.get(Chunk, first.id) == first
    assert (names(memory), len(texts(memory))) == (["Adam"], 2)


@pytest.mark.parametrize("name", ["evolution strategy", "Evolutionary Strategies", "ES"])
def test_a_known_concept_is_extended_under_any_of_its_names(memory, ollama, name):
    home = memory.store.records.get(Concept, memory.add("Evolution Strategies", "Old.").concept_id)
    memory.edit("Alias", [update(home, aliases=("ES",))])
    ollama.script({"concept": name, "keep": [1]})
    memory.ingest_text("Only fitness values are needed.")
    memory.apply_all()
    assert names(memory) == ["Evolution Strategies"]


def test_a_chunk_that_names_another_concept_brings_a_relation(memory, ollama):
    memory.add("Lava", "Lava is molten rock.")
    ollama.script({"concept": "Basalt", "keep": [1]})
    memory.ingest_text("Basalt forms when lava cools quickly.")
    memory.apply_all()
    (relation,) = memory.store.records.where(Relation)
    assert set(relation.references().values()) == {
        c.id for c in memory.store.records.where(Concept)
    }


@pytest.mark.parametrize(
    ("referent", "text"),
    [("basalt", "Basalt is used for paving."), ("granite", "It is used for paving.")],
)
def test_a_pronoun_is_replaced_only_by_words_of_the_source(memory, ollama, referent, text):
    ollama.script({"concept": "Basalt", "keep": [1, 2]}, {"name": referent})
    memory.ingest_text("Basalt is a dark rock. It is used for paving.")
    line = memory.review()[0].lines[-1]
    assert (line.after, len(line.spans)) == (text, 1 + (referent == "basalt"))


def test_a_rejected_statement_is_never_offered_again(memory):
    memory.ingest_text(TEXT, verbatim=True)
    first, *others = memory.review()
    left_out = next(line for line in first.lines if line.spans)
    memory.apply(Choice(first.entry.id, skip=frozenset([left_out.id])))
    memory.reject(*(card.entry.id for card in others))
    assert memory.ingest_text(TEXT, verbatim=True, again=True).proposals == []
    assert left_out.after not in texts(memory)


OLD, NEW = (f"Dropout {verb} accuracy on this benchmark." for verb in ("improves", "lowers"))


@pytest.fixture
def conflict(memory):
    memory.ingest_text(OLD, "First paper", verbatim=True)
    memory.apply_all()
    memory.ingest_text(NEW, "Second paper", verbatim=True)
    (card,) = memory.review()
    return card


def test_a_conflict_shows_both_statements_with_their_sources(memory, conflict):
    sources = memory.store.sources
    shown = [(s.text, sources.of_version(s.spans[0][0]).title) for s in conflict.proposal.pair]
    assert shown == [(OLD, "First paper"), (NEW, "Second paper")]


def test_rejecting_a_repair_changes_no_chunk_and_keeps_the_statement(memory, conflict, tmp_path):
    before = exported(memory, tmp_path / "a")
    memory.reject(conflict.entry.id)
    assert exported(memory, tmp_path / "b") == before
    (kept,) = memory.store.records.where(Conflict, status="open")
    assert kept.second.text == NEW
    assert memory.propose("repair-conflict").proposals == []
    memory.propose("repair-conflict", chunks=[kept.first_id])
    memory.apply(option(memory.review()[0], "Keep the new"))
    assert texts(memory) == [NEW]
    assert memory.store.records.where(Conflict, status="open") == []


@pytest.mark.parametrize(
    ("label", "result", "standings"),
    [
        ("Keep both, as disputed", [OLD, NEW], {"disputed"}),
        ("Keep both: they", [OLD, NEW], {"supported"}),
        ("It changed", [OLD, NEW], {"supported"}),
        ("Keep the old", [OLD], {"supported"}),
        ("Keep the new", [NEW], {"unchecked"}),
        ("Write my own", [f"{OLD} {NEW}"], {"unchecked"}),
    ],
)
def test_every_repair_without_a_writer(memory, conflict, label, result, standings):
    memory.apply(option(conflict, label))
    chunks = memory.store.records.where(Chunk)
    assert texts(memory) == result
    assert {chunk.standing for chunk in chunks} == standings
    assert all(memory.source_wording(memory.store.tree.spans(k.id)) for k in chunks)
    memory.undo()
    assert texts(memory) == [OLD]


def test_an_outdated_conflict_is_proposed_afresh(memory, conflict):
    (chunk,) = memory.store.records.where(Chunk)
    reworded = "Dropout clearly improves accuracy on this benchmark."
    memory.edit("Reword", [update(chunk, text=reworded)])
    assert memory.review() == []
    memory.retry(conflict.entry.id)
    assert [statement.text for statement in memory.review()[0].proposal.pair] == [reworded, NEW]


@pytest.mark.parametrize("repair_first", [True, False])
@pytest.mark.parametrize("one_text", [True, False])
def test_statements_that_are_both_new_conflict_too(memory, repair_first, one_text):
    for text in [f"{OLD}\n\n{NEW}"] if one_text else [OLD, NEW]:
        memory.ingest_text(text, verbatim=True)
    conflict, addition = memory.review()
    choices = [option(conflict, "Keep the new"), addition.entry.id]
    for choice in choices if repair_first else reversed(choices):
        memory.apply(choice)
    (chunk,) = memory.store.records.where(Chunk)
    assert chunk.text == memory.source_wording(memory.store.tree.spans(chunk.id)) == NEW


def test_a_rewording_is_shown_and_adds_evidence_not_a_chunk(memory):
    chunk = memory.add("Selection", "Selection reduces diversity.")
    memory.ingest_text("Diversity is reduced by selection.", verbatim=True)
    (card,) = memory.review()
    assert (card.proposal.operator, card.proposal.is_conflict) == ("update", False)
    memory.apply_all()
    assert texts(memory) == [chunk.text]
    assert memory.source_wording(memory.store.tree.spans(chunk.id)) == card.proposal.pair[1].text


def test_a_capable_writer_words_chunks_and_a_doubted_one_is_flagged(memory, capable):
    faithful, wrong = "Basalt makes up most of the sea floor.", "Basalt cracks into 12 columns."
    capable.script(topic("Basalt", ([2], faithful), ([3], wrong)))
    memory.ingest_text(TEXT)
    assert len(capable.requests) == 1
    (card,) = memory.review()
    assert [check.passed for check in card.checks] == [True, False]
    assert memory.source_wording(card.lines[-1].spans).startswith("Thick flows of basalt")
    assert memory.apply_all(safe=True) is None


def test_a_sentence_that_was_never_offered_costs_only_its_own_chunk(memory, capable):
    capable.script(
        topic("Basalt", ([2], "Basalt makes up the ocean floor."), ([9], "Basalt is dark."))
    )
    report = memory.ingest_text(PARAGRAPHS[0])
    assert "1 chunk without footing" in report.summary
    memory.apply_all()
    assert texts(memory) == ["Basalt makes up the ocean floor."]


def test_an_example_from_a_prompt_is_not_stored(memory, capable):
    capable.script(topic("Tomatoes", ([1], "Frequent watering helps tomatoes grow.")))
    assert memory.ingest_text("See the appendix.").proposals == []


def test_blank_lines_cost_no_model_call(memory, ollama, run, tmp_path):
    (blank := tmp_path / "blank.txt").write_text("\n \n\n")
    assert "no text found" in run("ingest", blank, fails=True)
    assert ollama.requests == []


def test_proposing_nothing_is_a_result_of_its_own_and_can_be_retried(memory, writer):
    writer.script({"concept": "Selection", "keep": []})
    report = memory.ingest_text("Tournament selection compares k random individuals.")
    assert "the model proposed nothing" in report.summary
    assert "known" not in report.summary
    assert len(memory.resume(report.sources[0].source_id, again=True).proposals) == 1


def test_a_long_source_is_cut_to_fit_and_a_failed_part_is_named_and_retried(memory, writer):
    def page(number):
        return " ".join(f"Sample {number}x{n} weighed {n * 7} grams in lab {n}." for n in range(40))

    def fails_on_one(request):
        broken = "Sample 7x0 " in prompt_of(request)
        return Raw('{"keep":[1', done_reason="length") if broken else {"concept": "A", "keep": []}

    writer.fallback = fails_on_one
    report = memory.ingest_text(
        " ".join(map(page, range(40))) + "\n\nSeven is prime.", depth="full"
    )
    assert max(map(len, writer.prompts())) < 4096
    assert sum("Sample 7x0 " in prompt for prompt in writer.prompts()) <= 10
    assert re.search(r"“Sample \d+x.*cut off", report.problem)
    (version,) = memory.store.sources.versions(report.sources[0].source_id)
    assert memory.store.sources.passages(version.id)[0].state == "failed"


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (Raw('{"con', hang_up=True), "stopped midway"),
        (Raw(status=404, error="model not found"), "ollama pull tiny"),
    ],
)
def test_a_run_that_breaks_off_keeps_its_work_and_resumes(memory, writer, mishap, message):
    writer.script(keeps_everything, keeps_everything, mishap)
    with pytest.raises(ModelUnavailable, match=message):
        memory.ingest_text(TEXT)
    assert len(memory.review()) == 2
    writer.requests.clear()
    memory.ingest_text(TEXT)
    assert (len(memory.review()), len(writer.requests)) == (3, 1)


def test_without_ollama_the_text_is_kept_and_can_be_read_verbatim(memory):
    memory.configure(Settings.current("tiny"))
    with pytest.raises(ModelUnavailable, match=r"not running.*ollama serve.*verbatim"):
        memory.ingest_text(TEXT)
    assert memory.resume(memory.store.sources.all()[0].id, verbatim=True).proposals


def test_rubbish_names_the_passage_and_only_that_is_retried(memory, writer, run):
    writer.script(keeps_everything, "Nonsense.", "More nonsense.")
    message = run("ingest", "-", input=TEXT, fails=True)
    assert re.search(r"retry.*\n.*“Sourdough is.*did not answer in the form", message)
    writer.requests.clear()
    run("ingest", "-", input=TEXT)
    assert (len(memory.review()), len(writer.requests)) == (3, 1)


def test_cancelling_keeps_what_was_read(memory, writer):
    with pytest.raises(Cancelled):
        memory.ingest_text(TEXT, task=Task(cancelled=lambda: len(writer.requests) == 3))
    assert len(memory.review()) == 2


def test_a_server_that_takes_several_requests_gets_them_at_once(memory, writer):
    together = threading.Barrier(3, timeout=30)
    writer.fallback = lambda request: (together.wait(), keeps_everything(request))[1]
    memory.configure(Settings(host=writer.host, model="tiny", parallel=3))
    memory.ingest_text(TEXT)
    assert [card.proposal.concept for card in memory.review()] == ["Basalt", "Sourdough", "Tides"]


def test_an_edit_saves_while_the_model_works_and_a_source_has_one_reader(memory, writer, tmp_path):
    chunk = memory.add("Notes", "Edit 0.")
    things = ["Basalt", "Fog", "Bread", "Ice", "Iron", "Rain", "Chess", "Tea", "Sleep", "Moss"]
    files = [tmp_path / f"{thing}.txt" for thing in things]
    for file in files:
        file.write_text(f"{file.stem} has been studied for a long time.")
    rivals = []

    def edits_meanwhile(request):
        if "repair" in str(request["format"]).lower():
            return {"statement": ""}
        with workbench.open(memory.path) as other:
            other.store.file.rows("PRAGMA busy_timeout = 0")
            now = other.store.records.get(Chunk, chunk.id)
            other.edit("Reword", [update(now, text=f"Edit {len(rivals) + 1}.")])
            rivals.append(other.ingest(files[len(rivals)], verbatim=True).problem)
        return keeps_everything(request)

    writer.fallback = edits_meanwhile
    assert memory.ingest(*files).problem == ""
    assert texts(memory) == ["Edit 10."]
    assert all("being read by another job" in problem for problem in rivals)


def test_a_hand_written_contradiction_is_pointed_out(memory):
    old, new = memory.add("Dropout", OLD), memory.add("Other", NEW)
    assert memory.echoes(new.id) == [(old, "conflict")]


def test_a_conflict_within_one_text_can_be_settled_in_ones_own_words(memory):
    memory.ingest_text(f"{OLD}\n\n{NEW}", verbatim=True)
    choice = option(memory.review()[0], "Write my own")
    (line,) = (line for line in memory.card(choice).lines if line.spans)
    memory.apply(Choice(choice.id, choice.option, texts={line.id: "It depends."}))
    assert (texts(memory), memory.review()) == (["It depends."], [])


def test_a_rejected_statement_is_not_stored_by_a_sibling(memory):
    memory.ingest_text(f"{OLD}\n\n{NEW}", verbatim=True)
    conflict, addition = (card.entry.id for card in memory.review())
    memory.reject(addition)
    with pytest.raises(Outdated, match="was rejected"):
        memory.apply(conflict)
    memory.undo()
    assert len(memory.review()) == 2
    memory.reject(addition)
    memory.retry(conflict)
    memory.apply_all()
    assert texts(memory) == [NEW]


def test_a_repair_that_fails_every_check_is_not_the_default(memory, writer):
    memory.add("Mutation", "Large mutation strength improves exploration.")
    wrong = "Small mutation strength reduces exploration and improves optimization."
    writer.script(keeps_everything, {"statement": wrong})
    memory.ingest_text("Large mutation strength reduces optimization performance.")
    assert memory.review()[0].proposal.options[-1].label == "State the conditions"
    memory.apply_all()
    assert len(texts(memory)) == 2


def test_a_statement_whose_proposal_went_stale_on_its_way_is_read_again(memory, writer):
    chunk = memory.add("Dropout", OLD)

    def rewords_meanwhile(request):
        memory.edit("Reword", [update(chunk, text=OLD.replace("improves", "raises"))])
        return {"statement": ""}

    writer.script(keeps_everything, rewords_meanwhile)
    assert "changed meanwhile" in memory.ingest_text(NEW).problem
    assert memory.ingest_text(NEW, verbatim=True).sources[0].conflicts == 1


def test_a_settled_conflict_returns_with_a_new_source(memory, conflict):
    memory.apply(option(conflict, "Keep the old"))
    assert memory.ingest_text(f"{NEW} Owls hunt.", verbatim=True).sources[0].conflicts == 1


def test_a_rejection_holds_for_another_wording(memory, capable):
    wordings = ("Basalt makes up most of the sea floor.", "Most of the ocean floor is basalt.")
    capable.script(*(topic("Basalt", ([2], text)) for text in wordings))
    memory.reject(*memory.ingest_text(PARAGRAPHS[0]).proposals)
    assert "rejected earlier" in memory.ingest_text(PARAGRAPHS[0], again=True).summary
    assert memory.review() == []


@pytest.mark.parametrize("applied", [True, False])
def test_a_removed_source_can_be_ingested_anew(memory, applied):
    source_id = memory.ingest_text(TEXT, verbatim=True).sources[0].source_id
    if applied:
        memory.apply_all()
    memory.remove_source(source_id)
    memory.ingest_text(TEXT, verbatim=True)
    memory.apply_all()
    assert memory.store.records.count(Chunk, standing="supported") == len(texts(memory)) == 9


def test_notes_from_one_template_are_sources_of_their_own(memory, tmp_path):
    for day, result in (("Monday", "Owls hunt."), ("Tuesday", "Tea is a drink.")):
        (file := tmp_path / f"{day}.txt").write_text(f"{TEXT}\n\n{result}")
        memory.ingest(file, verbatim=True)
        memory.apply_all()
    assert [source.title for source in memory.store.sources.all()] == ["Monday", "Tuesday"]
    assert memory.store.tree.doubted_ids() == []


def test_flags_and_the_queue_follow_a_file_back_and_forth(memory, tmp_path):
    def save(ending):
        (file := tmp_path / "notes.txt").write_text(f"{TEXT} {ending}")
        memory.ingest(file, verbatim=True)

    save("Paris is in Spain.")
    for ending in ("Owls hunt at night.", "Tea is a drink.", "Owls hunt at night."):
        save(ending)
        memory.apply_all()
    assert "Paris is in Spain." not in texts(memory)
    doubted = memory.store.records.many(Chunk, memory.store.tree.doubted_ids())
    assert ([chunk.text for chunk in doubted], len(texts(memory))) == (["Tea is a drink."], 11)


def test_a_paper_keeps_most_of_its_abstract_and_is_filed_by_section(memory):
    def section(name):
        lines = (
            f"Sample {name}{n} of the survey weighed {n * 7} grams in all." for n in range(150)
        )
        return f"## Samples from the {name}\n\n{' '.join(lines)}"

    memory.ingest_text(
        "\n\n".join(["# Rocks", PARAGRAPHS[0], *map(section, ("north", "south"))]),
        verbatim=True,
        depth="key",
    )
    memory.apply_all()
    assert names(memory) == ["Rocks", "Samples from the north", "Samples from the south"]
    assert len(memory.store.tree.chunk_ids(memory.store.tree.concept("Rocks").id)) >= 2
    assert len(texts(memory)) < 100


def test_a_papers_formalities_are_no_key_claims(memory):
    results = " ".join(f"Basalt flow {n} cooled into {n * 3} dark columns." for n in range(200))
    ethics = " ".join(f"Donor {n} signed the consent form of committee {n}." for n in range(200))
    paper = f"{PARAGRAPHS[0]}\n\n## Results\n\n{results}\n\n## Permits\n\n{ethics}"
    memory.ingest_text(paper, "Rocks", verbatim=True, depth="key")
    offered = " ".join(line.after or "" for card in memory.review() for line in card.lines)
    assert ("Basalt flow" in offered, "consent" in offered) == (True, False)


def test_giving_up_says_how_much_is_unread(memory, ollama):
    ollama.fallback = "Rubbish."
    paragraphs = (PARAGRAPHS[0].replace("Basalt", f"Rock {number}") for number in range(7))
    report = memory.ingest_text("\n\n".join(paragraphs), depth="full")
    assert "5 passages failed; stopped there, with 2 passages unread" in report.summary


@pytest.mark.ollama
def test_the_requests_for_capable_models_suit_a_real_server(memory, real_writer, monkeypatch):
    monkeypatch.setattr("workbench.inference.writer._LARGE_FROM", 1)
    memory.ingest_text("Basalt is a dark volcanic rock.")
    reply = memory.store.queue.calls()[0]["reply"]
    assert re.match(r'\s*\{\s*"topics"\s*:\s*\[', reply)


@pytest.mark.ollama
def test_a_real_model_turns_a_text_into_sourced_chunks(memory, real_writer):
    assert memory.ingest_text(TEXT).problem == ""
    memory.apply_all()
    assert len(texts(memory)) >= 6
    assert all(memory.store.tree.spans(chunk.id) for chunk in memory.store.records.where(Chunk))


@pytest.mark.ollama
def test_a_real_conflict_is_repaired_and_undone(memory, real_writer, tmp_path):
    memory.add("Mutation strength", "Large mutation strength improves exploration.")
    before = exported(memory, tmp_path / "before")
    memory.ingest_text("Large mutation strength reduces optimization performance.")
    (card,) = memory.review()
    assert card.proposal.is_conflict
    memory.apply(card.entry.id)
    assert all(word in " ".join(texts(memory)) for word in ("exploration", "performance"))
    memory.undo()
    assert exported(memory, tmp_path / "after") == before
