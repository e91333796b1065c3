"""Failures that users are expected to meet. Each message says what to do next."""


class HypowebError(Exception):
    """Shown to the user as it is, on a page or as a command's last line."""


class InputError(HypowebError):
    """A file, flag or setting that the user gave cannot be used. Commands exit with 2."""
