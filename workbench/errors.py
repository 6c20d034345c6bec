"""Failures whose message is fit to show to a person as it is."""


class WorkbenchError(Exception):
    """Names the cause and, where there is one, the next step."""


class StorageError(WorkbenchError):
    """The memory file cannot be read or written."""


class InvalidInput(WorkbenchError):
    """A file, name or text cannot be used."""


class Outdated(WorkbenchError):
    """The memory no longer holds what an edit was based on."""


class ModelUnavailable(WorkbenchError):
    """A model cannot be reached at all, so the whole job stops."""


class BadReply(WorkbenchError):
    """One reply was unusable; the job can go on with its next item."""


class TooLong(BadReply):
    """The prompt or its reply did not fit; a shorter request may."""


class Cancelled(WorkbenchError):
    """The person stopped the job."""
