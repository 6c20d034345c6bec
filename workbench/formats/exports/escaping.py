"""Any text as one line of Markdown that shows as that text, and back.

Entities are used because a backslash would be taken for the start of a LaTeX command.
"""

import re

from workbench.formats.markup import FORMULA

# What would be misread on the way back, even in a formula.
_ALWAYS = (
    r"&(?=amp;|lt;|#\d+;)|<(?=!--|br>|a id=)|\[(?=[\[^])"
    r"|[\x00-\x1f\x7f-\x9f\u0338\u2028\u2029\ufeff]"
)
# What would be shown as something else: tags, images, links, comments and the starts of blocks.
_IN_PROSE = (
    r"&(?=#?\w+;)|<(?=[a-zA-Z/!?])|(?<=\])\(|%(?=%)|\\\Z|(?<=\s)#(?=#*\Z)"
    r"|\A[-+*_#>\[`~=|^]|(?:(?<=\A\d)|(?<=\A\d\d)|(?<=\A\d{3})|(?<=\A\d{4}))[.)](?=\s|\Z)"
)
_FORMULA_OR_MARK = re.compile(rf"(?P<formula>{FORMULA})|{_ALWAYS}|{_IN_PROSE}")
_IN_FORMULA = re.compile(rf"{_ALWAYS}|<(?=/|[a-zA-Z]+(?:>|\s+\w+=))|(?<=\])\((?=\w+:)")
_NAMES = {"\n": "<br>", "&": "&amp;", "<": "&lt;"}
_CHARACTERS = {name: character for character, name in _NAMES.items()}


def escaped(text: str) -> str:
    def replace(match: re.Match[str]) -> str:
        return _IN_FORMULA.sub(_entity, match[0]) if match["formula"] else _entity(match)

    return _FORMULA_OR_MARK.sub(replace, text)


def unescaped(line: str) -> str:
    def replace(match: re.Match[str]) -> str:
        return _CHARACTERS.get(match[0]) or chr(int(match[1]))

    return re.sub(r"<br>|&amp;|&lt;|&#(\d{1,5});", replace, line)


def _entity(match: re.Match[str]) -> str:
    return _NAMES.get(match[0]) or f"&#{ord(match[0])};"
