#!/usr/bin/env bash
# Pins every library for all systems, from pyproject.toml. Needs uv.
set -euo pipefail
cd "$(dirname "$0")/.."
compile() { uv pip compile -q pyproject.toml --universal --python-version 3.11 --no-header --no-annotate "$@"; }
compile --extra dev -o packaging/requirements-dev.txt "$@"
compile -c packaging/requirements-dev.txt -o packaging/requirements.txt
