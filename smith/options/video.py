"""The options that make `smith watch` write a GIF in place of serving a page."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from bridge.errors import InputError
from smith.options.common import refuse
from smith.output.terminal import print_json, say

if TYPE_CHECKING:
    from smith.web.views.replay import ReplaySpec

LONGEST_CLIP = 60.0  # game seconds. All its pictures are in memory at once

VideoOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a .gif, and serve no page.")]
ClipOption = Annotated[
    str | None,
    typer.Option(
        metavar="FROM-TO", help="The video's game seconds. Default: 15 around the bot's first kill."
    ),
]


class VideoChoice(NamedTuple):
    path: Path
    clip: tuple[float, float] | None
    as_json: bool

    def write(self, spec: "ReplaySpec") -> None:
        from smith.image_files.video import save_video

        start, end = save_video(spec, self.path, self.clip)
        if self.as_json:
            print_json({"video": self.path.absolute(), "clip": [start, end]})
        else:
            say(f"Wrote {self.path}: game seconds {start:g} to {end:g}.")


def video_choice(
    path: Path | None, clip: str | None, port: int | None, *, as_json: bool
) -> VideoChoice | None:
    if path is None:
        refuse("is for a video. Add --video FILE.gif.", clip=clip)
        return None
    refuse("is for the page. Leave it out with --video.", port=port)
    if path.suffix.lower() != ".gif":
        raise InputError(f"--video {path}: give a file name that ends in .gif.")
    return VideoChoice(path, None if clip is None else _parse_clip(clip), as_json)


def _parse_clip(text: str) -> tuple[float, float]:
    try:
        start, end = map(float, text.split("-"))
    except ValueError:
        raise InputError(f"--clip {text}: expected FROM-TO in game seconds, such as 30-45.") from None
    if not 0 < end - start <= LONGEST_CLIP:
        raise InputError(f"--clip {text}: a video lasts more than 0 and at most {LONGEST_CLIP:g} s.")
    return start, end
