"""The options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from helpers.text.tokens import TOKENIZERS

Command = Callable[..., None]


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


reading_options = together(
    click.option("--min-count", type=int, help="Least count of a word. [default: by corpus size]"),
    click.option("--tokenize", type=click.Choice(TOKENIZERS), help="[default: words]"),
    click.option("--encoding", help="The text's encoding, if it is not UTF-8."),
    click.option(
        "--unwrap/--no-unwrap", default=None, help="Join wrapped lines. [default: detected]"
    ),
    click.option("--column", help="The text column's name, or its number. [default: text]"),
)
study_options = together(
    click.option("--vectors-encoding", help="The vectors' encoding, if it is not UTF-8."),
    reading_options,
    click.option("--seed", default=0, show_default=True, help="Seed of every random choice."),
)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in options.items() if value is not None}
