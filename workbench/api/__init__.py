"""What `workbench.open()` returns: all that the window, command line and MCP server call."""

from workbench.api.answering import Answering
from workbench.api.curating import Curating
from workbench.api.exchanging import Exchanging
from workbench.api.finding import Finding
from workbench.api.ingesting import Ingesting
from workbench.api.proposing import Proposing
from workbench.api.reviewing import Reviewing
from workbench.api.timeline import Timeline
from workbench.api.upkeep import Upkeep


class Memory(
    Answering, Curating, Exchanging, Finding, Ingesting, Proposing, Reviewing, Timeline, Upkeep
):
    """An open memory. Any thread may use it, and other processes may have the same file open."""
