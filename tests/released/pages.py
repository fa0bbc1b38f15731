"""A visitor to the page, without a browser."""

import asyncio
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import aiohttp

PATIENCE = 600  # seconds: room for a first compile on a loaded machine


def fetch(url):
    """The content type and the text. Any status but success raises."""
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=PATIENCE) as response:
        return response.headers.get_content_type(), response.read().decode()


def listen(url, until, command=None):
    """The latest message of each type on a new socket, once they satisfy `until`."""

    async def visit():
        latest = {}
        async with (
            asyncio.timeout(PATIENCE),
            aiohttp.ClientSession(url) as session,
            session.ws_connect("/socket") as socket,
        ):
            if command:
                await socket.send_json(command)
            while not until(latest):
                latest |= {message["type"]: message for message in await socket.receive_json()}
                await socket.send_json({"do": "seen"})
        return latest

    with ThreadPoolExecutor(1) as thread:  # the browser's driver may have an event loop on this one
        return thread.submit(asyncio.run, visit()).result()
