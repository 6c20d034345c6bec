"""The review queue and its keys."""

from functools import partial
from typing import NamedTuple

from workbench.ui.actions import Action
from workbench.ui.places import Place, lazily
from workbench.ui.window import Window

_OPEN = ("pending", "outdated")
_ANY = (*_OPEN, "applied", "rejected")


class Command(NamedTuple):
    name: str
    title: str
    keys: str
    group: int
    statuses: tuple[str, ...]  # Of the proposal on show.
    call: tuple[object, ...]  # A method of the view, and its arguments.


_COMMANDS = (
    Command("apply", "Apply", "Return | Enter", 10, ("pending",), ("apply",)),
    Command("reject", "Reject", "Backspace", 10, _OPEN, ("reject",)),
    Command("skip", "Skip", "Right", 10, _ANY, ("step", 1)),
    Command("previous", "Previous", "Left", 10, _ANY, ("step", -1)),
    Command("reword", "Edit the Wording", "E", 20, ("pending",), ("on_card", "edit")),
    Command(
        "use-source", "Use the Source’s Sentence", "S", 20, ("pending",), ("on_card", "use_source")
    ),
    Command(
        "toggle-line",
        "Leave Out or Include the Line",
        "Space",
        20,
        ("pending",),
        ("on_card", "toggle"),
    ),
    Command("retry", "Try Again…", "T", 30, ("pending",), ("ask_to_retry",)),
    Command("afresh", "Propose Afresh", "P", 30, ("outdated",), ("retry",)),
    Command("restore", "Restore to the Queue", "R", 30, ("rejected",), ("restore",)),
    Command("model-call", "Show the Model Call", "M", 30, _ANY, ("show_calls",)),
    Command(
        "apply-safe", "Apply All That Passed Their Checks", "", 40, ("pending",), ("apply_safe",)
    ),
)


def install(window: Window) -> None:
    def has_status(statuses: tuple[str, ...]) -> bool:
        return window.navigator.request("review", "status") in statuses

    def flip(setting: str) -> None:
        window.state.setValue(setting, not window.state.flag(setting))
        window.navigator.request("review", "restyle")

    def count() -> int:
        return window.session.store.queue.count()

    build = lazily("review.ReviewView", window)
    window.add_place(Place("review", "Review", build, 10, count, shortcut="Ctrl+1"))
    ask = partial(window.navigator.request, "review")
    for name, title, keys, group, statuses, call in _COMMANDS:
        run, enabled = partial(ask, *call), partial(has_status, statuses)
        action = Action(name, title, run, "Review", keys, group, enabled, scope="review")
        window.add_action(action).setAutoRepeat(call[0] == "step")  # A held key decides nothing.
    for number in range(1, 10):
        run, enabled = (
            partial(ask, "on_card", "choose", number - 1),
            partial(has_status, ("pending",)),
        )
        name, title, menu = f"option-{number}", f"Option {number}", "Review/Choose"
        window.add_action(Action(name, title, run, menu, str(number), 20, enabled, scope="review"))
    for name, title, keys in (
        ("list-queue", "List the Queue", "L"),
        ("side-by-side", "Side-by-side Diffs", "D"),
    ):
        run, checked = partial(flip, name), partial(window.state.flag, name)
        window.add_action(
            Action(name, title, run, "Review", keys, 50, checked=checked, scope="review")
        )
