"""A run: its fitness curve as it grows, and any of its stored rounds."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from arena.rounds import PreparedMap
from bridge.errors import InputError
from evolution.rounds.round import RoundResult
from smith.web.protocol import Choose, Command, Message, Press, View, notice
from smith.web.run_data import Chosen, read_progress, read_round
from smith.web.scene import scene, short_name
from smith.web.views.replay import ReplaySpec, ReplayView

LOOK_PERIOD = 0.5  # real seconds between looks at the store
FOLLOW_TIME = 20.0  # real seconds of one generation's best, before a later generation takes its place


class RunView(View):
    """Unless told which round to show, it follows the run: the latest best, and in the end the champion."""

    def __init__(self, folder: Path, choice: Choose | None = None) -> None:
        self._folder = folder
        self._name = short_name(str(folder))
        self._following = choice is None
        self._progress = read_progress(folder)
        self._since_look = self._since_choice = 0.0
        self._choice: Choose | None = None
        self._chosen: Chosen | None = None
        self._prepared: PreparedMap | None = None
        self._replaying: ReplayView | None = None
        self._news = [
            scene("replay", self._name, "", None),
        ]
        self._trouble = self._said = ""
        self._changed = True
        if choice := choice or self._progress.latest:
            self._choose(choice)

    @property
    def spec(self) -> ReplaySpec | None:
        """Of the round that is shown."""
        return self._replaying.replay.bill if self._replaying else None

    def update(self, commands: Sequence[Command], elapsed: float) -> list[Message]:
        for command in commands:
            self._obey(command)
        self._since_look += elapsed
        self._since_choice += elapsed
        if self._since_look >= LOOK_PERIOD:
            self._look()
        news, self._news = self._news, []
        if self._replaying:
            news += self._replaying.update(commands, elapsed)
        news += self._notices(news)
        if self._changed:
            self._changed = False
            news.append(self._run_message())
        return news

    def _obey(self, command: Command) -> None:
        match command:
            case Choose():
                self._following = False
                self._choose(command)
            case Press(do="follow"):
                self._following = True
                if latest := self._progress.latest:
                    self._choose(latest)

    def _notices(self, news: Sequence[Message]) -> list[Message]:
        """What is wrong is said for as long as it is so. A scene clears what was said."""
        waiting = "" if self._replaying else "Waiting for the first generation."
        text = self._trouble or self._progress.obstacle or waiting
        before = "" if any(message["type"] == "scene" for message in news) else self._said
        self._said = text
        return [notice(text)] if text != before else []

    def _look(self) -> None:
        self._since_look = 0.0
        try:
            self._catch_up()
            self._trouble = ""
        except InputError as error:
            self._trouble = str(error)

    def _catch_up(self) -> None:
        before, self._progress = self._progress, read_progress(self._folder)
        if before != self._progress:
            self._changed = True
            self._list_rounds_again()
        latest = self._progress.latest
        if self._following and latest and latest != self._choice and self._may_move_on():
            self._choose(latest)

    def _list_rounds_again(self) -> None:
        """A play-off and the judging add rounds, and a run that is made longer drops those."""
        if self._chosen is not None:
            place = self._chosen.place._asdict()
            try:
                self._chosen = read_round(self._folder, Choose(**place, label=self._chosen.label))
            except InputError:
                self._choose(Choose(**place))

    def _may_move_on(self) -> bool:
        """Never away from a round that the user has paused."""
        view = self._replaying
        return view is None or view.over or (view.playing and self._since_choice >= FOLLOW_TIME)

    def _choose(self, choice: Choose) -> None:
        chosen = read_round(self._folder, choice)
        if self._prepared is None or self._prepared.map != chosen.map:
            self._prepared = PreparedMap(chosen.map)
        generation, individual = (count + 1 for count in chosen.place)
        is_champion = chosen.place == self._progress.champion
        spec = ReplaySpec(
            self._prepared,
            chosen.round,
            bot_name="champion" if is_champion else f"bot {generation}.{individual}",
            opponent_name=short_name(chosen.opponent_name),
            title=self._name,
            detail=f"generation {generation} · individual {individual} · {chosen.label} · {chosen.map.title}",
        )
        self._replaying = ReplayView(spec, self._replaying.speed if self._replaying else 1.0)
        self._choice, self._chosen, self._since_choice, self._changed = choice, chosen, 0.0, True
        self._news = []

    def _run_message(self) -> Message:
        progress = self._progress
        return {
            "type": "run",
            "history": [asdict(generation) for generation in progress.history],
            "planned": progress.planned,
            "state": "complete" if progress.champion else "running" if progress.running else "stopped",
            "champion": progress.champion and progress.champion._asdict(),
            "following": self._following,
            "chosen": self._chosen_message(),
        }

    def _chosen_message(self) -> Message | None:
        if self._chosen is None or self._replaying is None:
            return None
        chosen, replayed = self._chosen, self._replaying.replay.result
        stored = chosen.rounds[chosen.index].result
        return {
            **chosen.place._asdict(),
            "round": chosen.index,
            "fitness": chosen.fitness,
            "simplified": chosen.simplified,
            "rounds": [{"label": each.label, "score": _score(each.result)} for each in chosen.rounds],
            "replayedScore": _score(replayed),
            "exact": (replayed.bot, replayed.opponent) == (stored.bot, stored.opponent),
        }


def _score(result: RoundResult) -> list[int]:
    """The bot's or its team's, and the best of the others."""
    return [result.bot.score, result.bot.score - result.lead]
