from hypothesis import given
from hypothesis import strategies as st

from workbench.text import text_key, word_count, word_diff


def test_only_the_changed_words_of_a_long_chunk_are_marked():
    filler = "the step size shrinks as the search nears the optimum " * 2
    before = f"{filler}at a rate of 0.5 per step, see [the proof](notes/old.md), and {filler}"
    after = before.replace("0.5", "0.05").replace("old.md", "new.md")
    changes = [piece for piece in word_diff(before, after) if piece.kind != "same"]
    assert changes == [("removed", "0.5"), ("added", "0.05"), ("removed", "old"), ("added", "new")]


@given(st.text(), st.text())
def test_a_diff_holds_both_texts(before, after):
    pieces = word_diff(before, after)
    assert "".join(text for kind, text in pieces if kind != "added") == before
    assert "".join(text for kind, text in pieces if kind != "removed") == after


def test_texts_are_identical_apart_from_spacing_and_normal_form():
    assert text_key("Wärme  steigt.\n") == text_key("Wa\u0308rme steigt.")
    assert text_key("Wärme steigt.") != text_key("wärme steigt.")


def test_words_are_counted_in_scripts_without_spaces_too():
    assert [word_count(text) for text in ("two words", "变异步长控制搜索", "the 步长")] == [2, 4, 2]
