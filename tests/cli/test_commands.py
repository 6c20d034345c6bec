import subprocess
import sys

import pytest
from click.testing import CliRunner

from workbench.cli import cli
from workbench.settings import Settings

OLD = "Large mutation strength improves exploration."
NEW = "Large mutation strength reduces optimization performance."


def invoke(*words):
    return CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False)


def test_the_main_job(run):
    run("add", "Mutation", OLD)
    run("ingest", "-", "--verbatim", input=NEW)
    (proposal,) = run("review")
    assert (proposal["operator"], proposal["conflict"]) == ("repair-conflict", [OLD, NEW])
    assert (proposal["edits"][0]["before"], proposal["edits"][0]["after"]) == (None, NEW)
    own = proposal["options"].index("Write my own") + 1
    (hit,) = run("search", "exploring")
    run("apply", proposal["id"], "--option", own, "--text", hit["id"], "It is a trade-off.")
    assert [hit["text"] for hit in run("search", "trade-off")] == ["It is a trade-off."]
    run("undo")
    assert len(run("review")) == 1
    run("redo")
    assert [change["kind"] for change in run("history")] == ["redo", "undo", "apply", "edit"]


def test_rejected_proposals_can_be_found_and_reopened(run):
    run("ingest", "-", "--verbatim", input=NEW)
    run("reject", "--all")
    (proposal,) = run("review", "--status", "rejected")
    assert "is rejected" in run("apply", proposal["id"], fails=True)
    run("reopen", proposal["id"])
    run("apply", "--all")
    assert len(run("search", "mutation")) == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["apply", "7"], "no proposal 7"),
        (["apply", "9" * 30], "cannot be stored or looked up"),
        (["apply"], "either proposal IDs or --all"),
        (["undo"], "nothing to undo"),
        (["add", "A", " "], "text is empty"),
        (["add", "A", "x" * 20_001], "limit is 20,000"),
        (["add", "A", "broken \udcff"], "not text"),
        (["ingest", "absent.txt"], "absent.txt"),
    ],
)
def test_a_failure_is_one_plain_message(run, words, message):
    assert message in run(*words, fails=True)


def test_reading_refuses_a_missing_memory_and_writing_creates_it(tmp_path):
    path = tmp_path / "new.memory"
    assert "There is no memory" in invoke("search", path, "x").stderr
    assert not path.exists()
    assert invoke("add", path, "A", "One.").exit_code == 0
    assert list(tmp_path.iterdir()) == [path]


def test_a_mistyped_command_is_not_taken_for_a_new_memory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "No such command" in invoke("serch").stderr
    assert list(tmp_path.iterdir()) == []


def test_text_cannot_drive_the_terminal(memory):
    memory.add("A", "Basalt \x1b]0;title\x07 is dark.")
    assert "\x1b" not in invoke("search", memory.path, "basalt").stdout


def test_the_writer_is_the_option_then_the_variable_then_the_setting(ollama, monkeypatch):
    assert "ollama pull absent" in invoke("model", "absent").stderr
    invoke("model", "large")
    assert [Settings.current(name).model for name in ("given", None)] == ["given", "tiny"]
    monkeypatch.delenv("WORKBENCH_MODEL")
    assert Settings.current().model == "large"


def test_python_use_imports_no_qt_and_opening_imports_no_model(memory):
    script = f"""
import sys, workbench, workbench.cli
with workbench.open({str(memory.path)!r}) as memory:
    memory.add("A", "Basalt is dark.")
    print(sorted({{"numpy", "ollama", "markdown"}} & set(sys.modules)))
    print(len(memory.search("dark rock")), "PySide6" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == ["[]", "1 False"]
