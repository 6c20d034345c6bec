"""Prompts are text files: an instruction, then turns that each start with `--- ROLE`."""

import re
from collections.abc import Iterable
from functools import cache
from string import Template

from workbench.paths import RESOURCES
from workbench.text import canonical

Message = dict[str, str]

# Ollama reads a chat template's control tokens even inside a message. An invisible joiner after
# their first character keeps them text.
_JOINER = "\u2060"
_CONTROL = re.compile(
    r"<(?=[|｜]|/?(?:s|bos|eos|think|\w+_of_turn)>)|\[(?=/?(?:INST|SYSTEM_PROMPT)])"
)


def prompt(name: str, /, **values: object) -> list[Message]:
    """resources/prompts/NAME.txt, with each `$placeholder` filled in."""
    texts = {key: _CONTROL.sub(rf"\g<0>{_JOINER}", str(value)) for key, value in values.items()}
    return [
        {"role": role, "content": turn.substitute(texts).strip()} for role, turn in _turns(name)
    ]


def numbered(texts: Iterable[str]) -> str:
    """One line each, from 1, so that a reply can point to them."""
    return "\n".join(f"{number}. {canonical(text)}" for number, text in enumerate(texts, 1))


def unguarded(reply: str) -> str:
    return reply.replace(_JOINER, "")


@cache
def _turns(name: str) -> list[tuple[str, Template]]:
    text = (RESOURCES / "prompts" / f"{name}.txt").read_text("utf-8")
    parts = ["system", *re.split(r"^--- (user|assistant)\n", text, flags=re.MULTILINE)]
    return [(role, Template(body)) for role, body in zip(parts[::2], parts[1::2], strict=True)]
