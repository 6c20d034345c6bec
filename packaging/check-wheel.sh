#!/usr/bin/env bash
# Builds the wheel and runs the main job from it: outside the checkout, without development tools.
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH WORKBENCH_MODEL
export WORKBENCH_CONFIG="$scratch/config"

mkdir source  # A copy, so that the build leaves nothing in the checkout.
cp -r "$root"/{pyproject.toml,README.md,workbench,resources} source
python3 -m venv env
env/bin/pip wheel -q --no-deps --wheel-dir dist ./source
rm -r source
env/bin/pip install -q --no-compile -c "$root/packaging/requirements.txt" dist/*.whl
"$root/packaging/check-program.sh" env/bin/workbench

QT_QPA_PLATFORM=offscreen env/bin/python - "$root" <<'PYTHON'
import importlib, sys
from pathlib import Path
from workbench.paths import RESOURCES

root = Path(sys.argv[1])
for file in (root / "workbench").rglob("*.py"):
    importlib.import_module(".".join(file.relative_to(root).with_suffix("").parts))
for file in (root / "resources").rglob("*.*"):
    assert (RESOURCES / file.relative_to(root / "resources")).exists(), file
PYTHON
echo "The wheel works."
