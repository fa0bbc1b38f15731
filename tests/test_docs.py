import doctest
import re
from pathlib import Path

import pytest
import typer

from evolution.settings.experiment import Experiment
from evolution.settings.keys import flattened
from smith.cli import app

CHECKOUT = Path(__file__).resolve().parents[1]
README = CHECKOUT / "README.md"
PAGES = [README, *sorted((CHECKOUT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def path_of(page):
    return page.relative_to(CHECKOUT).as_posix()


def words_in_the_reference():
    """Those that stand between backticks."""
    text = (CHECKOUT / "docs/reference.md").read_text(encoding="utf-8")
    prose = re.sub(r"^```.*?^```", "", text, flags=re.MULTILINE | re.DOTALL)
    return {word for quoted in re.findall(r"`([^`]+)`", prose) for word in quoted.split()}


def names_and_flags(command):
    yield from (flag for parameter in command.params for flag in parameter.opts if flag.startswith("-"))
    for name, subcommand in getattr(command, "commands", {}).items():
        yield name
        yield from names_and_flags(subcommand)


def test_the_python_examples_give_what_they_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(
        r"^```.*", "", (CHECKOUT / "docs/python.md").read_text(encoding="utf-8"), flags=re.MULTILINE
    )
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0))
    assert (outcome.failed, outcome.attempted) == (0, text.count(">>> "))


@pytest.mark.parametrize("page", PAGES, ids=path_of)
def test_a_page_is_listed_and_its_links_lead_somewhere(page):
    assert page == README or path_of(page) in README.read_text(encoding="utf-8")
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_reference_names_every_setting():
    assert flattened(Experiment().model_dump()).keys() - words_in_the_reference() == set()


def test_the_reference_names_every_command_and_flag():
    offered = set(names_and_flags(typer.main.get_command(app)))
    assert {"evolve", "--version", "--fresh"} <= offered
    assert offered - words_in_the_reference() == set()
