# shellcheck shell=sh
# Shared by the scripts beside it, which run from the root of the checkout.
VENV=${VENV:-.venv}

fail() {
    echo "$*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# system_install "DEBIAN_PACKAGES" "HOMEBREW_FORMULAE"
# shellcheck disable=SC2086
system_install() {
    if command -v apt-get >/dev/null; then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $1
    elif command -v brew >/dev/null; then
        brew install $2
    else
        fail "Install $1 with your package manager (on macOS, get Homebrew first), then try again."
    fi
}

# The limits are those of the pinned onnxruntime's wheels.
check_platform() {
    [ "$(uname -s)" = Darwin ] || return 0
    instead="Use Docker there: docker compose up."
    [ "$(uname -m)" = arm64 ] ||
        fail "guesselo cannot be installed on an Intel Mac, or under Rosetta: onnxruntime has no build for it. $instead"
    [ "$(sw_vers -productVersion | cut -d. -f1)" -ge 14 ] ||
        fail "guesselo needs macOS 14 or newer, as onnxruntime does. $instead"
}

make_venv() {
    [ -x "$VENV/bin/pip" ] && return
    check_platform
    for python in python3 python3.14 python3.13 python3.12 python3.11 ""; do
        [ -n "$python" ] ||
            fail "guesselo needs Python 3.11 to 3.14: onnxruntime has no build for 3.15 yet. Install one of them."
        "$python" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null && break
    done
    # Debian ships Python without the part that makes environments.
    "$python" -c 'import ensurepip' 2>/dev/null || system_install "$python-venv" python
    "$python" -m venv "$VENV"
}

pip_install() {
    "$VENV/bin/pip" install --quiet --disable-pip-version-check --constraint constraints.txt "$@"
}
