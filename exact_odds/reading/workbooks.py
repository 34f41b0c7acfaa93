"""Reads the sheets of an xlsx workbook as rows of text."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice, repeat
from typing import Any, BinaryIO
from zipfile import ZipFile

from exact_odds.errors import InputError, extra
from exact_odds.reading import MAX_UNPACKED_BYTES, over_limit
from exact_odds.reading.blocks import BLOCK_ROWS, SAMPLE_ROWS, Rows, Score, Uncomputed
from exact_odds.wording import listed, quoted, suggestion

_FORMULA = re.compile(rb"</(\w+:)?f>")
# A program that cannot compute asks for this, and a spreadsheet that has computed drops it.
_COMPUTE_ON_OPENING = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")


class Workbook:
    def __init__(self, stream: BinaryIO) -> None:
        with extra("report", "reading a workbook"):
            from openpyxl import load_workbook
        with _reading():
            archive = ZipFile(stream)
        if "[Content_Types].xml" not in archive.namelist():
            raise InputError("it is a zip archive, not xlsx. Unpack it, or save it as xlsx or CSV.")
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            fix = "Save it as CSV."
            raise over_limit("the unpacked workbook", MAX_UNPACKED_BYTES, "bytes", fix)
        with _reading():
            sheets = load_workbook(stream, read_only=True, data_only=True).worksheets
            # openpyxl gives a formula or its result, so to see both doubles the time.
            twins: list[Any] = [None] * len(sheets)
            if _holds(archive, "sheet", _FORMULA):
                twins = load_workbook(stream, read_only=True).worksheets
            self._zero_is_unset = _holds(archive, "workbook", _COMPUTE_ON_OPENING)
        self._sheets = {pair[0].title: pair for pair in zip(sheets, twins, strict=True)}
        self.titles = list(self._sheets)

    def choose(
        self, name: str | None, score: Score, reads: Callable[[str], bool] = lambda title: False
    ) -> str:
        """Return the title of the sheet called `name`, or else of the one visible sheet that fits.

        A sheet fits if its `score` is over half of the best, or if `reads` accepts its title.
        """
        if name is not None:
            for title in self.titles:
                if title.strip().casefold() == str(name).strip().casefold():
                    return title
            fix = suggestion(str(name), self.titles)
            raise InputError.phrased("{sheet}: there is no sheet {}. {}", quoted(name), fix)
        with _reading():
            scores = {
                title: score(_sample(sheet, twin))
                for title, (sheet, twin) in self._sheets.items()
                if sheet.sheet_state == "visible"
            }
        if not scores:
            raise InputError.phrased("all of its sheets are hidden. Choose one with {sheet:NAME}.")
        fitting = [t for t in scores if 2 * scores[t] > max(scores.values()) or reads(t)]
        if len(fitting) > 1:
            problem = "the sheets {} could each be the one to read. Choose with {sheet:NAME}."
            raise InputError.phrased(problem, listed(map(quoted, fitting)))
        return (fitting or list(scores))[0]

    def blocks(self, title: str) -> Iterator[Rows]:
        numbered = enumerate(_rows(*self._sheets[title]), 1)
        while True:
            lines, rows, uncomputed = [], [], []
            with _reading():
                for line, (cells, formulas) in islice(numbered, BLOCK_ROWS):
                    lines.append(line)
                    rows.append([_text(cell.value) for cell in cells])
                    for at in formulas:
                        # A result of "" has no value either, but it has the type of text.
                        unset = rows[-1][at] == "" or (self._zero_is_unset and rows[-1][at] == "0")
                        if unset and cells[at].data_type == "n":
                            rows[-1][at] = ""
                            uncomputed.append(Uncomputed(line, at, cells[at].coordinate))
            if not rows:
                return
            yield Rows(lines, rows, uncomputed=uncomputed)


def _holds(archive: ZipFile, part_name: str, pattern: re.Pattern[bytes]) -> bool:
    for name in (name for name in archive.namelist() if part_name in name.lower()):
        with archive.open(name) as part:
            overlap = b""
            while chunk := part.read(1 << 20):
                if pattern.search(overlap + chunk):
                    return True
                overlap = chunk[-40:]
    return False


def _sample(sheet: Any, twin: Any) -> list[list[str]]:
    """Read a sheet's first rows. An uncomputed formula reads as 0, so its sheet still scores."""
    return [
        [_text(cell.value) or ("0" if at in formulas else "") for at, cell in enumerate(cells)]
        for cells, formulas in islice(_rows(sheet, twin), SAMPLE_ROWS)
    ]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            yield
    except Exception as error:  # a damaged archive fails in zipfile, XML or openpyxl alike
        raise InputError(
            f"cannot read it as a workbook ({quoted(error)}). Save it again as xlsx or CSV."
        ) from None


def _rows(sheet: Any, twin: Any) -> Iterator[tuple[Any, list[int]]]:
    """Yield each row's cells, and which of them are formulas, as `twin` shows them."""
    for view in filter(None, (sheet, twin)):
        view.reset_dimensions()  # some programs record too small a size
    for cells, written in zip(sheet.rows, twin.rows if twin else repeat(()), strict=False):
        yield cells, [at for at, cell in enumerate(written) if cell.data_type == "f"]


def _text(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet shows 15 digits. The extra 0 keeps 1.125 from reading as thousands.
        text = f"{value:.15g}"
        return text + "0" if text[-4:-3] == "." else text
    return "" if value is None else str(value)
