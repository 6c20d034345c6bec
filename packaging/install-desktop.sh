#!/usr/bin/env bash
# Adds the menu entry, icon and file association for this user. workbench-gui must be on PATH.
set -euo pipefail
cd "$(dirname "$0")"
id=org.memoryworkbench.Workbench
share="${XDG_DATA_HOME:-$HOME/.local/share}"
install -Dm644 "$id.desktop" -t "$share/applications"
install -Dm644 "$id.metainfo.xml" -t "$share/metainfo"
install -Dm644 "$id.mime.xml" "$share/mime/packages/$id.xml"
install -Dm644 "../resources/icons/$id.svg" -t "$share/icons/hicolor/scalable/apps"
update-mime-database "$share/mime"
update-desktop-database "$share/applications"
