#!/usr/bin/env bash
# Runs the main job with an installed or bundled `workbench`, in the current folder.
set -euo pipefail
workbench="$1"
"$workbench" example check.memory
echo "Basalt is a dark volcanic rock." | "$workbench" ingest check.memory - --verbatim
"$workbench" apply check.memory --all
"$workbench" search check.memory "lava stone" | grep Basalt
"$workbench" export check.memory exported
grep -rq "Basalt is a dark volcanic rock." exported
"$workbench" check check.memory
