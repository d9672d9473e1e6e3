"""A Parquet file, whose rows are read as the lines of JSON Lines are."""

import json
from collections.abc import Iterator
from typing import BinaryIO

from .columns import COLUMNS, as_text, filled_columns
from .json_files import read_values
from .json_text import Value, line_value
from .lines import Line
from .options import ReadOptions
from .request import Answered, Format

_ROWS_AT_ONCE = 1024


def read_parquet(file: BinaryIO, options: ReadOptions) -> Format:
    import pyarrow as arrow
    from pyarrow import parquet

    try:
        table = parquet.ParquetFile(file).read()
        # Python's own times cannot hold nanoseconds.
        fields = [
            field.with_type(arrow.string()) if arrow.types.is_timestamp(field.type) else field
            for field in table.schema
        ]
        readable = table.cast(arrow.schema(fields))
    except arrow.ArrowException as error:
        raise OSError(f"it is not Parquet, or is damaged ({error})") from error

    def reads() -> Iterator[list[Value]]:
        for start in range(0, len(table), _ROWS_AT_ONCE):
            try:
                rows = readable.slice(start, _ROWS_AT_ONCE).to_pylist()
            except (ValueError, OverflowError) as error:
                raise OSError(f"a value cannot be read ({error})") from error
            lines = (json.dumps(row, default=str) for row in rows)
            yield [line_value(Line(number, line)) for number, line in enumerate(lines, start + 1)]

    def write(out: BinaryIO, answered: Answered) -> None:
        rows = [added for _, added in answered]
        written = table.drop_columns([name for name in table.column_names if name in COLUMNS])
        types = {"gecor_changed": arrow.bool_(), "gecor_confidence": arrow.float64()}
        for name in filled_columns(rows):
            cells = [row.get(name) if name in types else as_text(row.get(name)) for row in rows]
            written = written.append_column(
                name, arrow.array(cells, types.get(name, arrow.string()))
            )
        parquet.write_table(written, out)

    return Format("Parquet", (".parquet",), read_values(reads(), options), write)
