"""Turns a `Game` into numbers."""

import os

# onnxruntime reads this once, as it is imported, and otherwise keeps and sends usage events.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
