import os
import re
import subprocess
import sys

import pytest

from tests.support import reference
from tests.support.reference import DOCS
from workbench.operators.registry import OPERATORS

ROOT = DOCS.parent
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_the_reference_has_every_command_and_verb():
    for page, text in reference.pages():
        assert page.read_text("utf-8") == text, "Run python -m tests.support.reference"
        assert not re.search(r"^\| `\w.*\|  \|$", text, re.MULTILINE), "A verb has no docstring"


@pytest.mark.parametrize("name", [*OPERATORS, "tidy"])
def test_every_operator_is_documented(name):
    assert f"`{name}`" in (DOCS / "operators.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.skipif(os.name == "nt", reason="The tutorial is written for a POSIX shell.")
def test_the_tutorial_works(tmp_path):
    (tmp_path / "resources").symlink_to(ROOT / "resources")
    define = f'workbench() {{ "{sys.executable}" -m workbench "$@"; }}'
    script = "\n".join([define, *blocks("tutorial.md", "sh")])
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    output = subprocess.check_output(
        ["bash", "-ec", script], cwd=tmp_path, env=environment, text=True
    )
    for shown in blocks("tutorial.md", "text"):
        assert all(line.strip() in output for line in shown.splitlines() if "…" not in line)
    exported = "".join(file.read_text("utf-8") for file in tmp_path.glob("es-notes/*.md"))
    assert "except near the optimum" in exported


def test_the_python_example_works(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(blocks("python.md", "python")[0], {})
    assert "Basalt is a dark volcanic rock." in capsys.readouterr().out
