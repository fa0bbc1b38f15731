"""What a recording holds, and whether that is enough to learn from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from agent.recordings.file import GridShape, Recording
from evolution.search.grid.rule_base import opponent_on_grid

FRAMES_PER_RULE = 10  # with fewer, the first generation's bots are much alike
LEAST_FIGHTING = 0.05  # share of frames
LEAST_FIRING = 0.02
MOST_OF_ONE_STEP = 0.9
LEAST_TURN = 1.0  # degrees in a frame; less is not a turn
LEAST_TURNING = 0.05

STEP_NAMES = (  # by forward, then by right, each from -1 to 1
    *("back_left", "back", "back_right"),
    *("left", "still", "right"),
    *("forward_left", "forward", "forward_right"),
)


@dataclass(frozen=True)
class Quality:
    """The fields are also the keys that `--json` prints. All but the first and last are shares of frames."""

    frames: int
    opponent_in_view: float
    opponent_on_grid: float
    attack: float
    steps: dict[str, float]
    turning: float
    turn_spread: float  # the standard deviation, in degrees

    @classmethod
    def of(cls, recording: Recording, shape: GridShape) -> Self:
        frames = recording.frames

        def share(chosen: np.ndarray) -> float:
            return int(np.count_nonzero(chosen)) / max(len(frames), 1)

        steps = 3 * (frames["forward"] + 1) + frames["right"] + 1
        return cls(
            frames=len(frames),
            opponent_in_view=share(frames["opponent_count"]),
            opponent_on_grid=share(opponent_on_grid(recording, shape)),
            attack=share(frames["attack"]),
            steps={name: share(steps == index) for index, name in enumerate(STEP_NAMES)},
            turning=share(np.abs(frames["turn"]) >= LEAST_TURN),
            turn_spread=float(frames["turn"].std()) if len(frames) else 0.0,
        )

    def shortcomings(self, rules: int, is_condensed: bool) -> list[str]:
        """Why bots of so many rules would learn little from it, in sentences."""
        needed = rules if is_condensed else rules * FRAMES_PER_RULE
        step = max(self.steps, key=self.steps.__getitem__)
        checks = {
            f"{self.frames} frames are few for bots of {rules} rules. Aim for {needed} or more.": (
                self.frames < needed
            ),
            f"An opponent is on the grid in only {self.opponent_on_grid:.1%} of frames. "
            "Record closer fights, or on a smaller map.": self.opponent_on_grid < LEAST_FIGHTING,
            f"The player fires in only {self.attack:.1%} of frames.": self.attack < LEAST_FIRING,
            f"The movement hardly varies: it is {step!r} in {self.steps[step]:.0%} of frames.": (
                self.steps[step] > MOST_OF_ONE_STEP
            ),
            f"The player turns in only {self.turning:.1%} of frames.": self.turning < LEAST_TURNING,
        }
        return [sentence for sentence, applies in checks.items() if applies]
