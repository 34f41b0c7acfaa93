"""SQLite and Parquet, as rows of text. Rows are numbered from 1."""

from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from exact_odds.errors import InputError, extra
from exact_odds.questions.audit.logs.columns import has_stakes
from exact_odds.questions.audit.logs.log import Layout, Log
from exact_odds.questions.audit.logs.nested import blocks_of_coups
from exact_odds.questions.audit.logs.parts import best_part
from exact_odds.reading.blocks import BLOCK_ROWS, Rows
from exact_odds.reading.records import cell_text
from exact_odds.wording import quoted

if TYPE_CHECKING:
    from sqlite3 import Connection

# A view or a virtual table is a program of the file's author, so neither is read.
_TABLES = """SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0
    AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"""


def sqlite_blocks(stream: BinaryIO, layout: Layout, log: Log) -> Iterator[Rows]:
    import sqlite3

    # By its path where it has one, since the latest rows may still be in a journal beside it.
    path = stream.name if isinstance(stream.name, str) else None
    address = f"{Path(path).resolve().as_uri()}?mode=ro" if path else ":memory:"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            if not path:
                database.deserialize(stream.read())
            database.text_factory = lambda text: text.decode(errors="replace")
            names = [name for (name,) in database.execute(_TABLES).fetchall()]
            if not names:
                raise InputError("the database has no tables. Check the file.")
            samples = {name: next(_table(database, name)) for name in names}
            log.part = best_part(samples, layout, "table")
            log.format = f"SQLite (the table {quoted(log.part)})"
            log.unread = [
                f"the bets in the table {quoted(name)}: export them joined to the coups"
                for name, sample in samples.items()
                if name != log.part and sample.rows and has_stakes(sample.header)
            ]
            yield from _table(database, log.part)
    except sqlite3.Error as error:
        raise InputError(f"cannot read it as SQLite ({error}). Export it as CSV.") from None


def _table(database: "Connection", name: str) -> Iterator[Rows]:
    cursor = database.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
    header = tuple(column[0] for column in cursor.description)
    for first in count(1, BLOCK_ROWS):
        rows = [list(map(cell_text, row)) for row in cursor.fetchmany(BLOCK_ROWS)]
        yield Rows(range(first, first + len(rows)), rows, header)
        if len(rows) < BLOCK_ROWS:
            return


def parquet_blocks(stream: BinaryIO) -> Iterator[Rows]:
    with extra("parquet", "reading Parquet"):
        from pyarrow import ArrowException, float32, schema, string
        from pyarrow.parquet import ParquetFile
    try:
        file = ParquetFile(stream)
        # As text a 32-bit 41.8 stays 41.8. As a Python float it is 41.79999924.
        kinds = schema(
            each.with_type(string()) if each.type == float32() else each
            for each in file.schema_arrow
        )
        batches = file.iter_batches(BLOCK_ROWS, use_threads=False)
        rows = (row for batch in batches for row in batch.cast(kinds).to_pylist())
        yield from blocks_of_coups(enumerate(rows, 1))
    except (ArrowException, OSError) as error:
        raise InputError(f"cannot read it as Parquet ({quoted(error)}). Save it again.") from None
