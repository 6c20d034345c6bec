"""Writes the reference pages from the code: python -m tests.support.reference"""

import inspect
import re
from pathlib import Path

import click

from workbench.api import Memory
from workbench.cli import cli

DOCS = Path(__file__).parents[2] / "docs"
MARKER = "<!-- The rest of this page is written by `python -m tests.support.reference`. -->\n"


def commands(group=cli, prefix=""):
    for name in group.list_commands(click.Context(group)):
        command = group.commands[name]
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield f"{prefix}{name}", command


def command_reference():
    sections = []
    for name, command in commands():
        context = click.Context(command)
        arguments = " ".join(command.collect_usage_pieces(context)[1:])
        options = [
            f"| `{cell(words)}` | {cell(' '.join(help.split()))} |"
            for words, help in filter(None, (p.get_help_record(context) for p in command.params))
            if words.startswith("-") and words != "--json"
        ]
        table = "\n".join(["\n\n| Option | |", "|---|---|", *options]) if options else ""
        help = inspect.cleandoc(command.help).replace("\b\n", "")
        sections.append(
            f"### {name}\n\n`{f'workbench {name} {arguments}'.strip()}`\n\n{help}{table}"
        )
    return "\n\n".join(sections)


def python_reference():
    rows = ["| Verb | Does |", "|---|---|"]
    for name, verb in inspect.getmembers(Memory, inspect.isfunction):
        if not name.startswith("_"):
            signature = inspect.signature(verb)
            parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values()][1:]
            parameters = [p.replace(default=...) if is_long(p) else p for p in parameters]
            shown = signature.replace(parameters=parameters, return_annotation=signature.empty)
            summary = " ".join((inspect.getdoc(verb) or "").split())
            rows.append(f"| `{name}{str(shown).replace('Ellipsis', '…')}` | {cell(summary)} |")
    return "\n".join(rows)


def is_long(parameter):
    return parameter.default is not parameter.empty and len(repr(parameter.default)) > 12


def cell(text):
    return re.sub(r"\|", r"\\|", text)


def pages():
    """Each page's path, with the text that it should have."""
    for name, reference in (("commands", command_reference), ("python", python_reference)):
        page = DOCS / f"{name}.md"
        yield page, f"{page.read_text('utf-8').partition(MARKER)[0]}{MARKER}\n{reference()}\n"


if __name__ == "__main__":
    for page, text in pages():
        page.write_text(text, "utf-8")
