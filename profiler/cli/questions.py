"""The two questions that a crawl may put to a person at a terminal."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from crawler.errors import UserError
from profiler.progress import say

if TYPE_CHECKING:
    from crawler.web.plan import Plan
    from crawler.web.results import CrawlResult


def at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def with_contact(plan: "Plan") -> "Plan":
    """The plan with the operator's contact, which is asked for if it is needed and unknown."""
    from crawler.web.contact import remember_contact

    while not plan.contact and plan.leaves_this_machine and at_terminal():
        say("Sites ask crawlers for a way to reach their operator. It is sent with each request.")
        contact = _ask("Your e-mail address or web page (asked once)")
        if not contact:
            break
        try:
            remember_contact(contact)
            plan = replace(plan, contact=contact)
        except UserError as error:
            say(str(error))
    return plan


def choose(result: "CrawlResult") -> str | None:
    """The address of the namesake whom the user picks, if there is a user to ask."""
    if not result.candidates or not at_terminal():
        return None
    say(f'"{result.query}" could be several people:')
    for number, candidate in enumerate(result.candidates, 1):
        say(f"{number:>4}. {candidate.description}")
    urls = {str(number): one.url for number, one in enumerate(result.candidates, 1)}
    while (answer := _ask("Which one (a number, or Enter for none)")) and answer not in urls:
        say(f"Give a number from 1 to {len(urls)}.")
    return urls.get(answer)


def _ask(question: str) -> str:
    print(f"{question}: ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()
