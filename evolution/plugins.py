"""How plug-ins enter an experiment, and what a run that was begun with one needs in order to go on."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from agent.plugins.loading import PluginCopy, plugins_in_use
from agent.plugins.words import PluginWord, WordKind, word_for
from bridge.errors import InputError
from bridge.support.files import write_atomically
from evolution.settings.keys import Settings

PLUGINS_FOLDER = "plugins"
VOCABULARY_KINDS: dict[str, WordKind] = {"conditions": "condition", "actions": "action"}


def copies_in_use() -> tuple[PluginCopy, ...]:
    return tuple(plugin.copy for plugin in plugins_in_use())


def with_words(settings: Settings, plugins: Sequence[PluginCopy]) -> Settings:
    """With the names in its vocabulary that are these plug-ins' made into their words."""
    vocabulary, known = settings.get("vocabulary"), [word for each in plugins for word in each.words]
    if not (known and isinstance(vocabulary, dict)):
        return settings
    words = {
        key: [word_for(name, kind, known) for name in vocabulary[key]]
        for key, kind in VOCABULARY_KINDS.items()
        if isinstance(vocabulary.get(key), list | tuple)
    }
    return {**settings, "vocabulary": vocabulary | words}


def plugin_changes(settings: Settings, given: Collection[str]) -> dict[str, Any]:
    """What the plug-ins in use add to an experiment, wherever the user has not chosen.

    `settings` are by dotted key, and so is the result.
    """
    plugins, changes = copies_in_use(), dict[str, Any]()
    for key, kind in VOCABULARY_KINDS.items():
        listed = settings[f"vocabulary.{key}"]
        words = (PluginWord(word) for each in plugins for word in each.words if word.kind == kind)
        if f"vocabulary.{key}" not in given and (more := [word for word in words if word not in listed]):
            changes[f"vocabulary.{key}"] = [*listed, *more]
    functions = [name for each in plugins for name in each.fitness]
    if (
        functions
        and not settings["fitness.function"]
        and not any(key.startswith("fitness.") for key in given)
    ):
        if len(functions) > 1:
            raise InputError(
                f"The plug-ins have several fitness functions: {', '.join(functions)}. "
                "Choose one with --set fitness.function=NAME."
            )
        changes["fitness.function"] = functions[0]
    return changes


def why_not_in_use(needed: Iterable[PluginCopy], folder: Path | None = None) -> str:
    """Empty if each is in use, exactly as it was."""
    in_use = copies_in_use()
    for copy in needed:
        if all(each.source != copy.source for each in in_use):
            kept = (
                f" The run keeps it as {path_of_copy(copy, folder)}; read it before you load it."
                if folder
                else ""
            )
            if any(each.name == copy.name for each in in_use):
                cure = "Give it as it was, or begin anew in another folder."
                return f"The plug-in {copy.name!r} has changed since the run began. {cure}{kept}"
            return f"This run needs the plug-in {copy.name!r} to play. Add --plugin with that file.{kept}"
    return ""


def write_copies(plugins: Iterable[PluginCopy], folder: Path) -> None:
    """For people. Smith never reads them."""
    for copy in plugins:
        (folder / PLUGINS_FOLDER).mkdir(exist_ok=True)
        write_atomically(path_of_copy(copy, folder), copy.source)


def path_of_copy(copy: PluginCopy, folder: Path) -> Path:
    return folder / PLUGINS_FOLDER / Path(copy.name).name
