"""Where the product's own files are."""

import os
from pathlib import Path

import platformdirs

APP_NAME = "memory-workbench"
APP_ID = "org.memoryworkbench.Workbench"

_PACKAGE = Path(__file__).parent
# A wheel holds the resources inside the package; a checkout, beside it.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"


def config_folder() -> Path:
    return Path(os.environ.get("WORKBENCH_CONFIG") or platformdirs.user_config_dir(APP_NAME))


def cache_folder() -> Path:
    return Path(os.environ.get("WORKBENCH_CACHE") or platformdirs.user_cache_dir(APP_NAME))
