"""Each module here that defines `install(window)` is plugged into every window.

`install` runs at start-up, with or without an open memory, so it only registers things. It
imports its views and anything heavy inside the functions that need them. See `Window`.
"""
