"""Reads a concept's note as our export wrote it, or as a person left it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, get_args
from urllib.parse import unquote

from workbench.formats.exports.escaping import unescaped
from workbench.formats.exports.markdown import RELATIONS
from workbench.memory.records import Kind, RelationType

_ID = re.compile(r"\s*<!--\s*(k\w+)\s*-->")
_HIDDEN = re.compile(r"\s*<!--.*?-->|\s*\[\^[^\[\]\s]+\]")
_BULLET = re.compile(r"\s*(?:[-+*]|\d+[.)])(?:\s+|\Z)")
_KIND = re.compile(rf"(?i)(?:\*\*|__)({'|'.join(get_args(Kind))}):?(?:\*\*|__):?\s*")
_REMARK = re.compile(
    r"[*_](Part of|Contains|Linked from|Also called|Tags|Holds|Analogy with|Answered by"
    r"|Derived from|Conflicts with|Unsupported|Needs a look):[*_]"
)
_LINK = r"\[\[(?P<note>[^\[\]|#]+)[^\[\]]*\]\]|\[[^\[\]]*\]\((?P<address>[^()\s]+)\)"
_RELATION = re.compile(
    rf"(?P<label>.*?)\s*(?:{_LINK})(?:\s+\((?P<type>{'|'.join(get_args(RelationType))})\))?"
)


class Bullet(NamedTuple):
    id: str  # Empty if a person added it.
    kind: str
    text: str


class Link(NamedTuple):
    label: str
    target: str
    type: str


@dataclass
class Body:
    heading: str = ""
    description: str = ""
    parent: str = ""  # A link's target.
    bullets: list[Bullet] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


def parse_body(text: str) -> Body:
    """Whatever is not ours, such as an added paragraph, counts as a statement."""
    body, section = Body(), ""
    for block in _blocks(text):
        marker = _BULLET.match(block)
        words = _HIDDEN.sub("", block[marker.end() if marker else 0 :]).strip()
        if not words or re.match(r"\[\^[^\]]+\]:|[-*_]{3,}\s*\Z", block):
            continue
        if heading := not marker and re.match(r"(#+)\s+(.*)", words):
            section = heading[2]
            if heading[1] == "#" and not body.heading:
                body.heading, section = unescaped(section), ""
        elif remark := _REMARK.match(words):
            if remark[1] == "Part of" and (link := re.search(_LINK, words)):
                body.parent = _target(link)
        elif block.startswith(">") and not body.bullets and not body.description:
            body.description = unescaped(words[1:].strip())
        elif section == RELATIONS and (relation := _RELATION.fullmatch(words)):
            label = unescaped(relation["label"])
            body.links.append(Link(label, _target(relation), relation["type"] or "semantic"))
        else:
            id, kind = _ID.search(block), _KIND.match(words)
            if statement := unescaped(words[kind.end() if kind else 0 :]).strip():
                name = kind[1].lower() if kind else "fact"
                body.bullets.append(Bullet(id[1] if id else "", name, statement))
    return body


def _blocks(text: str) -> list[str]:
    """Lines, with those that an editor wrapped joined again."""
    blocks, is_open = [""], False
    for line in text.split("\n"):
        starts = _BULLET.match(line) or re.match(r"#+\s|\[\^[^\]]+\]:|<!-- workbench", line)
        quoted = line.startswith(">")
        if is_open and line.strip() and not starts and quoted <= blocks[-1].startswith(">"):
            blocks[-1] += " " + line.removeprefix(">").strip()
        else:
            blocks.append(line)
        # A line typed right beneath a finished one is a statement of its own.
        is_open = bool(line.strip()) and not re.search(r"\A#+\s|-->\s*\Z", line)
    return blocks


def _target(link: re.Match[str]) -> str:
    return link["note"] or unquote(link["address"])
