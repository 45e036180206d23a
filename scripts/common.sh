# shellcheck shell=sh
# Shared by the scripts beside it, which run from the root of the checkout.
VENV=${VENV:-.venv}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# system_install DEBIAN_PACKAGE HOMEBREW_FORMULA
system_install() {
    if command -v apt-get >/dev/null; then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$1"
    elif command -v brew >/dev/null; then
        brew install "$2"
    else
        echo "Install $1 with your package manager (on macOS, get Homebrew first), then try again." >&2
        exit 1
    fi
}

make_venv() {
    [ -x "$VENV/bin/pip" ] && return
    for python in python3 python3.14 python3.13 python3.12 python3.11 ""; do
        [ -n "$python" ] || { echo "guesselo needs Python 3.11 or newer." >&2; exit 1; }
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
    done
    # Debian ships Python without the part that makes environments.
    "$python" -c 'import ensurepip' 2>/dev/null || system_install "$python-venv" python
    "$python" -m venv "$VENV"
}

pip_install() {
    "$VENV/bin/pip" install --quiet --disable-pip-version-check --constraint constraints.txt "$@"
}
