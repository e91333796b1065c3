"""Protocols from files: the bundled ones, and a researcher's."""

from pathlib import Path

from hypoweb.commands import read_file
from hypoweb.documents import MAX_BYTES, checked, read_yaml
from hypoweb.errors import InputError
from metaanalysis.method.discovery import parse
from metaanalysis.method.protocol import Protocol

BUNDLED = {path.stem: path for path in sorted(Path(__file__).with_name("protocols").glob("*.yaml"))}


def protocol_named(name: str) -> Protocol:
    """By a bundled one's name, or else by a path that was typed at the command line."""
    path = BUNDLED.get(name.strip().lower(), Path(name))
    if not path.exists():
        raise InputError(f"There is no protocol {name}. Give a file, or {' or '.join(BUNDLED)}.")
    return read_protocol(read_file(path, MAX_BYTES), path.name)


def read_protocol(content: bytes, name: str) -> Protocol:
    return sound(checked(Protocol, read_yaml(content, name), name))


def sound(protocol: Protocol) -> Protocol:
    for predicate in protocol.registered:
        parse(predicate, protocol)
    return protocol
