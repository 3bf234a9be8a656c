"""An error that nobody foresaw: log it, tell the user, and keep their work."""

import sys
import traceback
from datetime import datetime
from types import TracebackType

from clusterlab import __version__
from clusterlab_gui.state.notices import Notice, Tone
from clusterlab_gui.state.preferences import state_folder
from clusterlab_gui.state.workspace import Workspace

_MOST_LOG_BYTES = 2**20


def report(
    workspace: Workspace, kind: type[BaseException], error: BaseException, _: TracebackType | None
) -> None:
    details = "".join(traceback.format_exception(error))
    if sys.stderr is not None:
        print(details, file=sys.stderr)
    log = state_folder() / "errors.log"
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        full = log.exists() and log.stat().st_size > _MOST_LOG_BYTES
        with log.open("w" if full else "a", encoding="utf-8") as file:
            print(f"{datetime.now():%Y-%m-%d %H:%M:%S} ClusterLab {__version__}", file=file)
            print(details, file=file)
        where = f"The details are in {log}"
    except OSError:
        where = f"No log could be written: {error}"
    message = f"Something went wrong ({kind.__name__}). Your work is still here. {where}"
    workspace.tell(Notice(message, Tone.PROBLEM))
