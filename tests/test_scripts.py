"""What the scripts say on a machine that the pinned wheels do not support."""

import os
import subprocess
import sys

import pytest

from tests.support.samples import ROOT

PYTHONS = ("python3", "python3.14", "python3.13", "python3.12", "python3.11")


def make_venv(folder, system="Darwin", machine="arm64", macos="14.2", pythons=None):
    """With `uname`, `sw_vers` and the Pythons of another machine. Gives what it says or does."""
    programs = {
        "uname": f'[ "$1" = -s ] && echo {system} || echo {machine}',
        "sw_vers": f"echo {macos}",
        **dict.fromkeys(PYTHONS, "exit 127"),
    }
    for name, minor in (pythons or {"python3": 12}).items():
        pretend = f"import sys; sys.version_info = (3, {minor}, 0)"
        programs[name] = (
            f'[ "$1" = -m ] && echo {name} makes it || {sys.executable} -S -c "{pretend}; $2"'
        )
        programs[name] = f'[ "$2" = "import ensurepip" ] && exit\n{programs[name]}'
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    done = subprocess.run(
        ["sh", "-ec", f". '{ROOT}/scripts/common.sh'; make_venv"],
        env={"PATH": f"{folder}:{os.defpath}"},
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("machine", "status", "words"),
    [
        ({}, 0, "python3 makes it"),
        ({"system": "Linux", "machine": "x86_64"}, 0, "python3 makes it"),
        ({"pythons": {"python3": 15, "python3.13": 13}}, 0, "python3.13 makes it"),
        ({"pythons": {"python3": 15}}, 1, "needs Python 3.11 to 3.14"),
        ({"pythons": {"python3": 9}}, 1, "needs Python 3.11 to 3.14"),
        ({"machine": "x86_64"}, 1, "Intel Mac"),
        ({"macos": "13.6.1"}, 1, "needs macOS 14"),
    ],
)
def test_an_unsupported_machine_is_told_before_pip_runs(tmp_path, machine, status, words):
    found, said = make_venv(tmp_path, **machine)
    assert found == status and words in said and said.count("\n") == 1
