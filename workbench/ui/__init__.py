"""The window."""

# Before Qt: once PySide is loaded, it reads the source of every module that is imported.
import workbench.api  # noqa: F401
