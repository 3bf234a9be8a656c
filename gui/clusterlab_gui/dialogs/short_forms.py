"""Short questions: a sample's size, a position, an export's columns, a picture's size."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFormLayout, QWidget

from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab.base.parameters import Integer, Settings
from clusterlab.export.labels import EXTRAS
from clusterlab.results.result import Result
from clusterlab.samples import SAMPLE_PARAMETERS, SAMPLES
from clusterlab_gui.dialogs.prompts import Question
from clusterlab_gui.plotting.plot import Plot
from clusterlab_gui.widgets.controls import Chooser, checkbox, ignore, label
from clusterlab_gui.widgets.number_box import NumberBox


def ask_for_sample(parent: QWidget, then: Callable[[str, Settings], object]) -> None:
    dialog, kind = (
        Question(parent, "Generate a sample", "Generate"),
        Chooser("Shape", "", ignore, 14),
    )
    kind.offer({name: sample.title for name, sample in SAMPLES.items() if sample.generated}, None)
    boxes = {}
    for parameter in SAMPLE_PARAMETERS:
        whole, limits = isinstance(parameter, Integer), (parameter.low, parameter.high)
        boxes[parameter] = NumberBox(parameter.label, parameter.help, ignore, limits, whole=whole)
        boxes[parameter].put(parameter.default)

    def generate() -> None:
        then(kind.value, {p.name: type(p.default)(box.value()) for p, box in boxes.items()})

    dialog.accepted.connect(generate)
    dialog.ask(_form([kind, *boxes.values()]))


def ask_for_position(
    parent: QWidget, tool: str, axes: tuple[Axis, Axis], then: Callable[[Floats], object]
) -> None:
    dialog = Question(parent, f"{tool} at a position", "OK")
    boxes = [NumberBox(axis.column or axis.title, "", ignore, letters=14) for axis in axes]

    def use() -> None:
        values = (np.array(box.value()) for box in boxes)
        then(np.array([a.log.apply(v) if a.log else v for a, v in zip(axes, values, strict=True)]))

    dialog.accepted.connect(use)
    dialog.ask(_form(boxes))
    boxes[0].setFocus()
    boxes[0].selectAll()


def ask_for_extras(
    parent: QWidget,
    result: Result,
    to_file: Callable[[list[str]], object],
    to_clipboard: Callable[[list[str]], object],
) -> None:
    dialog = Question(parent, "Export with scores", "Export")
    boxes = {key: checkbox(extra.title, "", ignore) for key, extra in EXTRAS.items()}
    for key, box in boxes.items():
        box.setEnabled(EXTRAS[key].applies_to(result))
    boxes["silhouette"].setChecked(True)
    target = Chooser("To", "", ignore, 14)
    target.offer({to_file: "A file", to_clipboard: "The clipboard"}, to_file)
    dialog.accepted.connect(
        lambda: target.value([k for k, box in boxes.items() if box.isChecked()])
    )
    dialog.ask(
        label("Beside your own columns and the cluster, add:"), *boxes.values(), _form([target])
    )


def ask_for_picture(
    parent: QWidget, plots: Sequence[Plot], then: Callable[[Plot, QSize], object]
) -> None:
    dialog, which = (
        Question(parent, "Export a picture", "Export…"),
        Chooser("Plot", "", ignore, 18),
    )
    which.offer({plot: plot.name for plot in plots}, None)
    width, height = (
        NumberBox(f"{side} (pixels)", "", ignore, (200, 8000), whole=True)
        for side in ("Width", "Height")
    )
    width.put(1200)
    height.put(800)
    dialog.accepted.connect(
        lambda: then(which.value, QSize(int(width.value()), int(height.value())))
    )
    dialog.ask(_form([which, width, height]))


def _form(controls: Sequence[QWidget]) -> QFormLayout:
    form = QFormLayout()
    for control in controls:
        form.addRow(label(control.accessibleName()), control)
    return form
