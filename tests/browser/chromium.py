"""Finds a browser for the tests. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

NAMES = (
    "chromium-headless-shell",  # the same engine, for half the processor time
    "chromium",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
QUIET += ["--disable-gpu", "--disable-software-rasterizer"]  # Imitating a graphics card is slow.
QUIET += ["--js-flags=--max-opt=1"]  # No page stays open long enough to repay optimised code.


def find(playwright):
    names = (os.environ.get("HYPOWEB_BROWSER"), *NAMES, playwright.chromium.executable_path)
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


def install():
    release = Path("/etc/os-release")
    # Ubuntu's package of this name is only a pointer to a snap.
    if release.exists() and "\nID=debian" in release.read_text() and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        packages = ["chromium-headless-shell", "fonts-liberation"]
        subprocess.run(["apt-get", "install", "-y", "-qq", *packages], check=True)
    else:
        libraries = ["--with-deps"] if release.exists() and os.geteuid() == 0 else []
        command = [sys.executable, "-m", "playwright", "install", *libraries, "chromium"]
        if subprocess.run(command).returncode:
            sys.exit("No browser could be installed. Set HYPOWEB_BROWSER to a Chrome or Chromium.")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        if not find(playwright):
            install()
