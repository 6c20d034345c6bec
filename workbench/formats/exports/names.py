"""File names that work on Windows, macOS and Linux and inside a wikilink."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from pathvalidate import sanitize_filename

from workbench.formats.exports.ledger import INDEX
from workbench.formats.exports.snapshot import Snapshot
from workbench.text import canonical, digest

_MAX_BYTES = 100  # Leaves room for the folder within Windows' 260 characters.


def file_names(
    snapshot: Snapshot, before: Mapping[str, str], fixed: Mapping[str, str], taken: Iterable[str]
) -> dict[str, str]:
    """A name for every note, distinct in any letter case from the others and from `taken`.

    A note keeps its name from `before` while that fits its title, and a `fixed` one in any case.
    """
    fitting = choices(snapshot)
    names = {id: name for id, name in before.items() if name in fitting.get(id, ())} | dict(fixed)
    used = set(map(_on_any_disk, (*taken, *names.values())))
    for id, options in fitting.items():
        if id not in names:
            name = next((name for name in options if _on_any_disk(name) not in used), options[-1])
            while _on_any_disk(name) in used:
                name = "_" + name
            used.add(_on_any_disk(name))
            names[id] = name
    return names


def choices(snapshot: Snapshot) -> dict[str, tuple[str, str]]:
    """For each note, its plain name and the one to use if that is taken."""
    titles = [(concept.id, concept.name) for concept in snapshot.concepts.values()]
    titles += [(page.id, page.name) for page in snapshot.pages]
    plain = ((id, plain_name(title)) for id, title in [(INDEX, INDEX), *sorted(titles)])
    return {id: (name, f"{name.removesuffix('.md')} ({digest(id)[:6]}).md") for id, name in plain}


def plain_name(title: str) -> str:
    words = re.sub(r"[/:|]", "-", title.replace(": ", " - "))
    words = canonical(re.sub(r'[\[\]#^*?"<>%`$\\]', " ", words))
    words = "".join(c for c in words if unicodedata.category(c)[0] != "C")
    words = words.encode()[:_MAX_BYTES].decode(errors="ignore").strip(". -~")
    # Windows reserves CON and the like whatever follows their first dot.
    first, dot, rest = words.partition(".")
    return f"{sanitize_filename(first) or 'Untitled'}{dot}{rest}.md"


def _on_any_disk(name: str) -> str:
    return unicodedata.normalize("NFD", name).upper().casefold()
