"""Queueing news for a player."""

from arena.state import Body, News, Notice
from bridge.jit import compiled
from bridge.limits import MAX_EVENTS


@compiled
def notify(body: Body, news: News) -> Notice:
    """A new notice, for the caller to fill in. In a full queue it takes the place of the last."""
    body.notice_count = min(body.notice_count + 1, MAX_EVENTS)
    notice = body.notices[body.notice_count - 1]
    notice.news = news
    return notice
