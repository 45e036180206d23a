"""Stockfish behind a script that can crash, wait or outstay its input on cue."""

import sys

import psutil

from workers.engine import find_stockfish

_SCRIPT = """#!{python}
import os, pathlib, signal, subprocess, sys, time
folder, worker = pathlib.Path(__file__).parent, os.getppid()
(folder / f"{{os.getpid()}}.pid").touch()
engine = subprocess.Popen([{stockfish!r}], stdin=subprocess.PIPE, text=True, bufsize=1)
for line in sys.stdin:
    if line.startswith("go"):
        (folder / "searching").touch()
        while (folder / "wait").exists():
            time.sleep(0.02)
        if (folder / "kill-worker").exists():
            (folder / f"{{os.getpid()}}.killer").touch()
            if os.getppid() == worker:  # An orphan's parent is no process of ours.
                os.kill(worker, signal.SIGKILL)
        if (folder / "crash").exists() or (folder / "kill-worker").exists():
            engine.kill()
            os._exit(1)
        if (folder / "crash-once").exists():
            (folder / "crash-once").unlink()
            engine.kill()
            os._exit(1)
    engine.stdin.write(line)
if (folder / "stubborn").exists():  # Else it would end with its input, though nobody stopped it.
    time.sleep(30)
"""


class CuedEngine:
    def __init__(self, folder):
        stockfish = find_stockfish(None)
        assert stockfish, "Stockfish is missing; scripts/test installs it"
        self.folder = folder / "engine"
        self.folder.mkdir()
        script = self.folder / "stockfish"
        script.write_text(_SCRIPT.format(python=sys.executable, stockfish=stockfish))
        script.chmod(0o755)
        self.path = str(script)

    def cue(self, name, *, on=True):
        (self.folder / name).touch() if on else (self.folder / name).unlink()

    def is_searching(self):
        return (self.folder / "searching").exists()

    def is_running(self):
        return any(map(psutil.pid_exists, self.pids))

    @property
    def kills(self):
        return len(list(self.folder.glob("*.killer")))

    @property
    def pids(self):
        return [int(each.stem) for each in self.folder.glob("*.pid")]
