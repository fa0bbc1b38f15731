"""Queueing news for a player."""

from arena.state import Body, ServerEvent, ServerEventKind
from bridge.game.capacities import MAX_EVENTS
from bridge.jit import compiled


@compiled
def notify(body: Body, news: ServerEventKind) -> ServerEvent:
    """A new notice, for the caller to fill in. In a full queue it takes the place of the last."""
    body.notice_count = min(body.notice_count + 1, MAX_EVENTS)
    notice = body.notices[body.notice_count - 1]
    notice.news = news
    return notice
