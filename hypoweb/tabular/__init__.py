"""Users' tables, read from CSV, Excel or JSON and written as CSV or XLSX. No Django here."""

from hypoweb.tabular.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES
from hypoweb.tabular.reading import read_table
from hypoweb.tabular.table import KeysLookLikeClasses, Table, TableError
from hypoweb.tabular.writing import write_csv, write_xlsx

__all__ = [
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MAX_UNPACKED_BYTES",
    "KeysLookLikeClasses",
    "Table",
    "TableError",
    "read_table",
    "write_csv",
    "write_xlsx",
]
