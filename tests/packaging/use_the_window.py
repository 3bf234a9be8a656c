"""Run by an installed ClusterLab's Python: `use_the_window.py LABELS.csv`.

Prints what it finds, as JSON.
"""

import json
import sys
from importlib import resources
from pathlib import Path

from driver import Driver

from clusterlab.samples import SAMPLES
from clusterlab_gui.window.main_window import Window
from clusterlab_gui.window.startup import create_application

application = create_application()
app = Driver(window := Window())
window.show()
rows = {}
for name in SAMPLES:
    app.sample(name)
    rows[name] = app.document.dataset.remaining
app.sample("iris")
app.press("Ctrl+R")
app.press("Ctrl+E")
app.choose_file(Path(sys.argv[1]))
app.press("F1")
found = {
    "resources": str(resources.files("clusterlab_resources")),
    "rows": rows,
    "pages": app.dialog().contents.count(),
}
print(json.dumps(found))
window.close_unasked()
window.workspace.jobs.wait()
