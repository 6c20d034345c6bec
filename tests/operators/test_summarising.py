"""Ingestion with a writer that words the chunks itself."""

import pytest

from tests.operators.test_ingestion import PARAGRAPHS, TEXT, names, texts, topic
from workbench.settings import Settings

BASALT = PARAGRAPHS[0]


@pytest.fixture
def writer(memory, ollama):
    memory.configure(Settings.current("large"))
    ollama.fallback = {"topics": []}
    return ollama


def evidence(memory):
    lines = (line for card in memory.review() for line in card.lines if line.spans)
    return {line.after: [memory.store.sources.quote(s) for s in line.spans] for line in lines}


def test_it_gets_several_paragraphs_at_once(memory, writer):
    memory.ingest_text(TEXT)
    (prompt,) = writer.prompts()
    assert "\n\n4. Sourdough is bread" in prompt


@pytest.mark.parametrize(
    ("written", "kept"), [("A dark volcanic rock", True), ("A dye from sea snails", False)]
)
def test_a_description_needs_footing_and_is_shown_for_review(memory, writer, written, kept):
    reply = topic("Basalt", ([1], "Basalt is a dark volcanic rock."))
    reply["topics"][0]["description"] = written
    writer.script(reply)
    memory.ingest_text(BASALT)
    (card,) = memory.review()
    assert card.lines[0].details == ((f"Description: {written}",) if kept else ())
    memory.apply_all()
    assert memory.store.tree.concept("Basalt").description == (written if kept else "")


def test_a_miscounted_sentence_does_not_become_the_evidence(memory, writer):
    chunk = "Thick basalt flows crack into columns."
    writer.script(topic("Basalt", ([1, 2], chunk)))
    memory.ingest_text(BASALT)
    assert evidence(memory) == {chunk: ["Thick flows of basalt crack into columns as they shrink."]}


def test_the_sentence_that_names_the_subject_is_evidence_too(memory, writer):
    source = ["Pumice is a light rock.", "It floats on water."]
    writer.script(topic("Pumice", ([2], "Pumice floats on water.")))
    memory.ingest_text(" ".join(source))
    assert evidence(memory) == {"Pumice floats on water.": source}


def test_sentences_strung_together_become_chunks_unless_one_leans_on_the_other(memory, writer):
    chunks = ["Basalt is a dark rock. It forms when lava cools.", "Basalt flows crack."]
    writer.script(topic("Basalt", ([1, 3], " ".join(chunks))))
    memory.ingest_text(BASALT)
    memory.apply_all()
    assert texts(memory) == sorted(chunks)


@pytest.mark.parametrize(
    ("written", "filed"),
    [
        ("Volcanic Rock Formation Process", "Volcanic rock"),
        ("Cooling of lava", "Cooling of lava"),
        ("Dark Matter", "Dark Matter"),
    ],
)
def test_a_padded_name_is_cut_back_to_the_sources_term(memory, writer, written, filed):
    writer.script(topic(written, ([1], "Basalt is a dark volcanic rock.")))
    memory.ingest_text(BASALT)
    memory.apply_all()
    assert names(memory) == [filed]


def test_a_concept_beneath_the_subject_does_not_repeat_its_name(memory, writer):
    first = topic("Basalt", ([1], "Basalt is a dark volcanic rock."))
    second = topic("Columns in basalt", ([3], "Thick flows of basalt crack into columns."))
    writer.script({"topics": first["topics"] + second["topics"]})
    filler = " ".join(f"Quarry {number} lies near the coast." for number in range(70))
    memory.ingest_text(f"{BASALT}\n\n{filler}", depth="full")
    memory.apply_all()
    assert sorted(names(memory)) == ["Basalt", "Columns"]


def test_a_chunk_that_drifts_into_english_gives_way_to_its_sentence(memory, writer):
    german = "Der Druck eines Gases steigt mit der Temperatur."
    writer.script(topic("Pressure", ([1], "The pressure of a gas rises with the temperature.")))
    memory.ingest_text(f"{german} Das hat schon Amontons gemessen.", "Gase")
    memory.apply_all()
    assert writer.prompts()[0].endswith("in German.")
    assert (texts(memory), names(memory)) == ([german], ["Gase"])
