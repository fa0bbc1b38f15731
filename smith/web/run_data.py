"""All that the page reads from a run store. Each reading is brief, and never holds up the run."""

from dataclasses import dataclass
from pathlib import Path

from arena.rounds import RULES_VERSION
from bridge.errors import InputError
from bridge.maps.model import Map
from evolution.evaluation.schedule import Schedule
from evolution.plugins import why_not_in_use
from evolution.rounds.round import Round, RoundResult
from evolution.seeds import Purpose
from evolution.store.folder import is_being_written
from evolution.store.opening import read_run
from evolution.store.run_store import GenerationFitness, Place, RunStore
from smith.output.wording import counted
from smith.web.protocol import Choose

# An individual's rounds are listed in this order, so a champion's first is one that it was not chosen by.
_PURPOSES = ((Purpose.JUDGING, "judging"), (Purpose.PLAYOFF, "play-off"), (Purpose.SEARCH, "search"))


@dataclass(frozen=True)
class RunState:
    history: list[GenerationFitness]
    planned: int  # generations
    running: bool
    champion: Place | None
    obstacle: str  # why its rounds cannot be replayed, if they cannot

    @property
    def latest(self) -> Choose | None:
        """The champion's first round, or until there is one, that of the latest generation's fittest."""
        if self.obstacle or not self.history:
            return None
        if self.champion is None:
            return Choose(generation=len(self.history) - 1)
        return Choose(generation=self.champion.generation, individual=self.champion.individual)


@dataclass(frozen=True)
class Listed:
    label: str
    result: RoundResult


@dataclass(frozen=True)
class Chosen:
    """A stored round, and those that could be chosen in its place."""

    place: Place
    index: int  # into `rounds`
    rounds: list[Listed]
    fitness: list[float]  # of each individual in the generation
    round: Round
    map: Map
    opponent_name: str
    simplified: int | None = None  # the simplified champion's number, if it is of this generation

    @property
    def label(self) -> str:
        return self.rounds[self.index].label


def read_progress(folder: Path) -> RunState:
    with read_run(folder) as store:
        return RunState(
            history=store.history(),
            planned=store.plan.experiment.generations,
            running=is_being_written(folder),
            champion=store.champion,
            obstacle=_obstacle(store, store.site.rules_version),
        )


def choice_of(
    folder: Path, generation: int | None, individual: int | None, number: int | None
) -> Choose | None:
    """The round that options name, counting from 1, if they name one. It is checked to be there."""
    if generation is None and individual is None and number is None:
        return None
    start = (
        Choose(generation=generation - 1)
        if generation
        else read_progress(folder).latest or Choose(generation=0)
    )
    choice = Choose(
        generation=start.generation,
        individual=individual - 1 if individual else start.individual,
        round=(number or 1) - 1,
    )
    read_round(folder, choice)
    return choice


def read_round(folder: Path, choice: Choose) -> Chosen:
    with read_run(folder) as store:
        if obstacle := _obstacle(store, store.site.rules_version):
            raise InputError(f"{folder}: {obstacle}")
        fitness = store.fitness(choice.generation)
        if not fitness:
            raise _beyond(folder, "generation", choice.generation, len(store.history()), "the run")
        individual = fitness.index(max(fitness)) if choice.individual is None else choice.individual
        place, champion = Place(choice.generation, individual), store.champion
        if individual >= len(fitness) and place != champion:
            raise _beyond(folder, "individual", individual, len(fitness), "a generation")
        played = [
            (purpose, word, each) for purpose, word in _PURPOSES for each in store.rounds(purpose, place)
        ]
        listed = [Listed(f"{word} {each.repeat + 1}", each.result) for _, word, each in played]
        index = _index_of(folder, choice, [each.label for each in listed])
        purpose, _, stored = played[index]
        if obstacle := _obstacle(store, stored.rules_version):
            raise InputError(f"{folder}: {obstacle}")
        plan = store.plan
        assert plan.map is not None
        planned, opponent_name = Schedule(store).of(store.bot(place), purpose, place, stored.repeat)
        return Chosen(
            place=place,
            index=index,
            rounds=listed,
            fitness=fitness,
            round=planned,
            map=planned.map or plan.map,
            opponent_name=opponent_name,
            simplified=champion.individual
            if champion and champion.generation == place.generation and champion.individual >= len(fitness)
            else None,
        )


def _index_of(folder: Path, choice: Choose, labels: list[str]) -> int:
    if choice.label is None:
        if choice.round >= len(labels):
            raise _beyond(folder, "round", choice.round, len(labels), "that individual")
        return choice.round
    if choice.label not in labels:
        raise InputError(f"{folder}: that individual has no round {choice.label!r}. Choose another.")
    return labels.index(choice.label)


def _obstacle(store: RunStore, played_under: int | None) -> str:
    why = store.site.why_not_replayable(played_under, RULES_VERSION)
    if why:
        return f"{why} To see its champion in a new round, name an opponent after the folder."
    return why_not_in_use([copy for copy in store.plan.plugins if copy.words], store.folder)


def _beyond(folder: Path, noun: str, index: int, count: int, holder: str) -> InputError:
    return InputError(
        f"{folder}: there is no {noun} {index + 1}: {holder} has {counted(count, noun)}. Choose one of those."
    )
