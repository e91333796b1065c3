"""The one folder that holds a site's data."""

import os
import secrets
from pathlib import Path

from django.core.management import call_command
from filelock import FileLock

from hypoweb.errors import InputError


def open_home() -> Path:
    home = Path(os.environ.get("HYPOWEB_HOME") or "~/.hypoweb").expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"The data folder {home} cannot be made ({error.strerror}). "
            "Set HYPOWEB_HOME to a folder that you can write to."
        ) from error
    return home


def stored_secret(home: Path) -> str:
    """The site's secret, made on first use. It signs sessions and encrypts API keys."""
    path = home / "secret-key"
    if not path.exists():
        with FileLock(home / "setup.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    return path.read_text().strip()


def migrate(home: Path) -> None:
    """Bring the database up to date; commands that start together take turns."""
    with FileLock(home / "setup.lock"):
        call_command("migrate", verbosity=0, interactive=False)
