"""The command palette and the list of shortcuts, both read from the registry."""

from functools import partial
from itertools import groupby

from PySide6.QtGui import QAction, QKeySequence

from workbench.ui.choosing import concept_offers
from workbench.ui.views.dialogs import show_page
from workbench.ui.views.rows import heading
from workbench.ui.widgets.markup import muted, plain
from workbench.ui.widgets.picker import Offer, Picker
from workbench.ui.window import Window


def show_palette(window: Window) -> None:
    window.registry.update()
    entries = sorted(
        window.registry.entries.values(), key=lambda e: (e[0].menu != "Go", e[0].menu, e[0].group)
    )
    commands = [
        Offer(
            made.text().replace("&&", "&"),
            " · ".join(filter(None, (action.menu.replace("/", " › "), _keys(made)))),
            partial(window.trigger, action.name),
        )
        for action, made in entries
        if made.isEnabled() and action.name != "palette"
    ]

    def find(text: str) -> list[Offer]:
        typed = text.casefold()
        found = [command for command in commands if _matches(command, typed)]
        if text and window.has_memory:
            found += concept_offers(window.session, text, lambda concept: window.go(concept.id))
        found = found or [c for c in commands if any(_matches(c, word) for word in typed.split())]
        return sorted(found, key=lambda offer: not offer.title.casefold().startswith(typed))

    Picker(window, "Command palette", "A command, or the name of a concept", find)


def show_shortcuts(window: Window) -> None:
    entries = [
        (a.menu.split("/")[0], a.title, _keys(made)) for a, made in window.registry.entries.values()
    ]
    rows = []
    for menu, group in groupby(
        sorted((e for e in entries if e[2]), key=lambda e: e[0]), lambda e: e[0]
    ):
        rows.append(f'<tr><td colspan="2" style="padding-top: 12px">{heading(menu)}</td></tr>')
        rows += [
            f'<tr><td width="340">{plain(title)}</td><td>{muted(keys)}</td></tr>'
            for _, title, keys in group
        ]
    show_page(window, "Keyboard shortcuts", f'<table cellpadding="2">{"".join(rows)}</table>')


def _keys(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def _matches(offer: Offer, typed: str) -> bool:
    known = f" {offer.title} {offer.detail}".casefold().replace("-", " ")
    return all(f" {word}" in known for word in typed.replace("-", " ").split())
