"""SQLite and Parquet, as rows of text. Rows are numbered from 1."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from exact_odds.errors import InputError, extra
from exact_odds.logs.layout import Layout
from exact_odds.logs.nested import blocks_of_coups
from exact_odds.logs.parts import chosen_part
from exact_odds.logs.table import Origin
from exact_odds.reading.blocks import BLOCK_ROWS, Rows
from exact_odds.reading.records import cell_text
from exact_odds.wording import quoted

# A view or a virtual table is a program of the file's author, so neither is read.
_TABLES = """SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0
    AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"""


@contextmanager
def _connected(stream: BinaryIO) -> Iterator[sqlite3.Connection]:
    """To a copy. A database in WAL mode cannot be read in place without leaving files beside it."""
    with TemporaryDirectory() as folder:
        with open(copy := os.path.join(folder, "log"), "wb") as file:
            shutil.copyfileobj(stream, file)
        for journal in ("-wal", "-journal") if isinstance(stream.name, str) else ():
            if os.path.exists(source := os.path.realpath(stream.name) + journal):
                shutil.copyfile(source, copy + journal)
        with closing(sqlite3.connect(copy)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            yield database


def sqlite_blocks(stream: BinaryIO, layout: Layout, origin: Origin) -> Iterator[Rows]:
    try:
        with _connected(stream) as database:
            names = [name for (name,) in database.execute(_TABLES).fetchall()]
            if not names:
                raise InputError("the database has no tables. Check the file.")
            samples = {name: next(_table(database, name)) for name in names}
            table = chosen_part(samples, layout, "table", origin)
            origin.format = f"SQLite (the table {quoted(table)})"
            yield from _table(database, table)
    except sqlite3.Error as error:
        raise InputError(f"cannot read it as SQLite ({error}). Export it as CSV.") from None


def _table(database: sqlite3.Connection, name: str) -> Iterator[Rows]:
    cursor = database.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
    header = tuple(column[0] for column in cursor.description)
    for first in count(1, BLOCK_ROWS):
        rows = [list(map(cell_text, row)) for row in cursor.fetchmany(BLOCK_ROWS)]
        yield Rows(range(first, first + len(rows)), rows, header)
        if len(rows) < BLOCK_ROWS:
            return


def parquet_blocks(stream: BinaryIO) -> Iterator[Rows]:
    with extra("parquet", "reading Parquet"):
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile

    def plain(kind: Any) -> Any:
        """As text a 32-bit 41.8 stays 41.8. As a number, a time needs no database of zones."""
        if pa.types.is_struct(kind):
            return pa.struct([each.with_type(plain(each.type)) for each in kind])
        if pa.types.is_list(kind):
            return pa.list_(plain(kind.value_type))
        if pa.types.is_temporal(kind):
            return pa.int64() if kind.bit_width == 64 else pa.int32()
        return pa.string() if kind == pa.float32() else kind

    try:
        file = ParquetFile(stream)
        kinds = pa.schema(each.with_type(plain(each.type)) for each in file.schema_arrow)
        batches = file.iter_batches(BLOCK_ROWS, use_threads=False)
        rows = (row for batch in batches for row in batch.cast(kinds).to_pylist())
        yield from blocks_of_coups(enumerate(rows, 1))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot read it as Parquet ({quoted(error)}). Save it again.") from None
