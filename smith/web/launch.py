"""Serving the page as a command's whole job."""

import os
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from smith.output.terminal import note, print_json, say

if TYPE_CHECKING:
    from smith.web.protocol import View

NAP = 0.5  # seconds. On Windows a wait without end would not hear Ctrl-C


class PageChoice(NamedTuple):
    """What the command line says about the page."""

    host: str
    port: int | None
    no_browser: bool
    as_json: bool


def serve_until_interrupted(open_show: Callable[[], "View"], choice: PageChoice) -> None:
    from smith.web.server import serve_page

    with serve_page(open_show, choice.host, choice.port) as url:
        if choice.as_json:
            print_json({"url": url})
        else:
            say(f"The page is at {url}")
            note("Ctrl-C ends it.")
        if not choice.no_browser:
            open_browser(url)
        while True:
            time.sleep(NAP)


def open_browser(url: str) -> None:
    """Without a desktop Python would start a text browser, which takes over the terminal."""
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
