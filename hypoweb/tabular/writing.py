"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import math
from collections.abc import Iterable, Sequence

from hypoweb.tabular.cells import is_number

# Excel takes the full-width signs for the plain ones in East Asian locales.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Return UTF-8 with a byte-order mark, without which Excel garbles accents."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in rows)
    return output.getvalue().encode("utf-8-sig", errors="replace")


def _cell(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    runs = text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if runs and not is_number(text) else text
