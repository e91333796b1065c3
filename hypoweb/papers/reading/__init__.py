"""Papers and reference lists, read into sections of plain text. Nothing here needs Django."""

from hypoweb.papers.reading.document import Document, Read, Section
from hypoweb.papers.reading.files import read_file
from hypoweb.papers.reading.identifiers import normal_doi
from hypoweb.papers.reading.limits import MAX_BYTES

__all__ = ["MAX_BYTES", "Document", "Read", "Section", "normal_doi", "read_file"]
