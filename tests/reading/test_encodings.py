"""Text comes back as it was written, however short it is or however late its accents come."""

from io import BytesIO

import pytest

from exact_odds.reading.files import as_text

WESTERN = ["A,4", "éA,4", "0\t1\t2\n€5\n", "Café n° 2\nÜ;ß\n", "# coding: latin-1\né"]


@pytest.mark.parametrize("text", [*WESTERN, "♣♦♥♠\nA,4", 'name = "龍七"', "😀,9♠\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_short_texts(text, encoding):
    assert as_text(BytesIO(text.encode(encoding))).read() == text


@pytest.mark.parametrize("text", WESTERN)
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("start", [0, 65_535, 3_000_000])
def test_an_accent_may_come_late(text, encoding, start):
    whole = "a" * start + text
    assert as_text(BytesIO(whole.encode(encoding))).read() == whole


def test_a_title_in_another_code_page_spoils_no_figure():
    assert as_text(BytesIO("台\u3000一\nA,4".encode("shift_jis"))).read().endswith("\nA,4")


def test_a_stray_zero_byte_is_not_utf_16():
    assert as_text(BytesIO(b"card,count,no\0te\nA,4")).read() == "card,count,no\0te\nA,4"
