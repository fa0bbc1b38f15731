"""The option `--plugin`, of every command that can play a bot."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

PluginOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin",
        metavar="FILE",
        help="A Python file of conditions, actions or a fitness. It is run, so trust it. Repeatable.",
    ),
]


def with_plugins(command: Callable[..., None]) -> Callable[..., None]:
    """The command with one more option. The plug-ins are in use for as long as it runs."""
    flag = inspect.Parameter("plugins", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=PluginOption)
    signature = inspect.Signature([*inspect.signature(command).parameters.values(), flag])

    @functools.wraps(command)
    def with_flag(plugins: list[Path] | None = None, **options: Any) -> None:
        if not plugins:
            return command(**options)
        from agent.plugins.loading import load_plugin, using

        with using(*map(load_plugin, plugins)):
            return command(**options)

    with_flag.__signature__ = signature  # type: ignore[attr-defined]
    with_flag.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()}
    return with_flag
