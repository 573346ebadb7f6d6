# Sourced by the other scripts. `use_venv EXTRAS` makes .venv if it is missing, installs the project
# into it if pyproject.toml has changed since, and puts it first on PATH. $root is the checkout.
use_venv() {
    if [ ! -x "$root/.venv/bin/pip" ]; then
        for python in ${PYTHON:-python3 python python3.14 python3.13 python3.12 python3.11} ""; do
            "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
        done
        if [ -z "$python" ]; then
            echo "error: Python 3.11 or later is needed. Name one in the variable PYTHON." >&2
            exit 2
        fi
        "$python" -m venv "$root/.venv"
    fi
    stamp="$root/.venv/installed-${1:-plain}"
    if ! cmp -s "$root/pyproject.toml" "$stamp"; then
        echo "Installing scmsweep into .venv. This happens once, and takes a minute or two." >&2
        "$root/.venv/bin/pip" install --quiet --editable "$root${1:+[$1]}" >&2
        cp "$root/pyproject.toml" "$stamp"
    fi
    PATH="$root/.venv/bin:$PATH"
}
