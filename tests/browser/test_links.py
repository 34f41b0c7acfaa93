"""A link made with a release shows what it showed then. The texts were read off that release."""

import json
from urllib.parse import urlencode

import pytest

from tests.browser.reading import settled
from tests.helpers import DATA

LINKS = json.loads((DATA / "links.json").read_text("utf-8"))


def opened(visit, link):
    # Live odds lists only the common bets, so a test of any other pins it.
    pins = {"pins": " ".join(link["to_find"])} if "to_find" in link else {}
    page = visit(urlencode(link["address"] | pins))
    if "file" in link:
        page.locator("#log-file").set_input_files(DATA / link["file"])
    return settled(page)


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link["name"])
def test_a_released_link(visit, expect, link):
    page = opened(visit, link)
    if "to_find" in link:
        page.get_by_text("Bets that are not pinned").click()
        for decided in page.get_by_text("Bets that are already decided").all():
            decided.click()
    for text in link["shows"]:
        expect(page.locator("main > section:visible")).to_contain_text(text, use_inner_text=True)
