"""Finds the browser that the show's pages are tried in."""

import shutil

_CANDIDATES = (
    "chromium",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
BROWSER = next(filter(None, map(shutil.which, _CANDIDATES)), None)
