"""Short questions: a sample's size, a position, Auto's limits, missing codes, what to export."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit, QWidget

from clusterlab.analysis.auto.request import FEWEST, LEAST_SHARE, ORDER_PARAMETERS, Order
from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab.base.parameters import Integer, Number, Settings
from clusterlab.export.labels import EXTRAS
from clusterlab.results.result import Result
from clusterlab.samples import SAMPLE_PARAMETERS, SAMPLES
from clusterlab_gui.dialogs.prompts import Question, form
from clusterlab_gui.plotting.picture_files import Pictured
from clusterlab_gui.widgets.controls import Chooser, checkbox, ignore, label
from clusterlab_gui.widgets.number_box import NumberBox


def ask_for_sample(parent: QWidget, then: Callable[[str, Settings], object]) -> None:
    kind = Chooser("Shape", letters=14)
    kind.offer({name: sample.title for name, sample in SAMPLES.items() if sample.generated}, None)
    boxes = {}
    for parameter in SAMPLE_PARAMETERS:
        whole, limits = isinstance(parameter, Integer), (parameter.low, parameter.high)
        boxes[parameter] = NumberBox(parameter.label, parameter.help, ignore, limits, whole=whole)
        boxes[parameter].put(parameter.default)

    def generate() -> None:
        then(kind.value, {p.name: type(p.default)(box.value()) for p, box in boxes.items()})

    Question(parent, "Generate a sample", "Generate").ask(generate, form(kind, *boxes.values()))


def ask_for_position(
    parent: QWidget, tool: str, axes: tuple[Axis, Axis], then: Callable[[Floats], object]
) -> None:
    boxes = [NumberBox(axis.column or axis.title, "", letters=14) for axis in axes]

    def use() -> None:
        values = (np.array(box.value()) for box in boxes)
        then(np.array([a.log.apply(v) if a.log else v for a, v in zip(axes, values, strict=True)]))

    Question(parent, f"{tool} at a position", "OK").ask(use, form(*boxes))
    boxes[0].setFocus()
    boxes[0].selectAll()


def ask_for_order(parent: QWidget, order: Order, then: Callable[[Settings], object]) -> None:
    """The lowest value of each box stands for no limit."""
    boxes = {}
    for own in ORDER_PARAMETERS:
        box = NumberBox(
            own.label, own.help, ignore, (own.low, own.high), whole=own is not LEAST_SHARE
        )
        box.setSpecialValueText("any")
        box.put(getattr(order, own.name) or own.low)
        boxes[own] = box

    def use() -> None:
        values = {own: box.value() for own, box in boxes.items() if box.value() > own.low}
        then(
            {own.name: value if own is LEAST_SHARE else int(value) for own, value in values.items()}
        )

    words = label("The segments that Auto should give:")
    Question(parent, "Limits for Auto", "Find segments").ask(use, words, form(*boxes.values()))
    boxes[FEWEST].setFocus()
    boxes[FEWEST].selectAll()


def ask_for_number(
    parent: QWidget, parameter: Number, value: float, then: Callable[[float], object]
) -> None:
    limits = parameter.low, parameter.high
    box = NumberBox(parameter.label, parameter.help, limits=limits, value=value)
    words = label(parameter.help, "muted", wrap=True)
    Question(parent, parameter.label, "OK").ask(lambda: then(box.value()), form(box), words)
    box.setFocus()
    box.selectAll()


def ask_for_extras(
    parent: QWidget,
    result: Result,
    to_file: Callable[[list[str]], object],
    to_clipboard: Callable[[list[str]], object],
) -> None:
    boxes = {key: checkbox(extra.title, "") for key, extra in EXTRAS.items()}
    for key, box in boxes.items():
        box.setEnabled(EXTRAS[key].applies_to(result))
    boxes["silhouette"].setChecked(True)
    target = Chooser("To", letters=14)
    target.offer({to_file: "A file", to_clipboard: "The clipboard"}, to_file)
    Question(parent, "Export with scores", "Export").ask(
        lambda: target.value([key for key, box in boxes.items() if box.isChecked()]),
        label("Beside your own columns and the cluster, add:"),
        *boxes.values(),
        form(target),
    )


def ask_for_picture(
    parent: QWidget, plots: Sequence[Pictured], then: Callable[[Pictured, QSize], object]
) -> None:
    which = Chooser("Plot", letters=18)
    which.offer({plot: plot.name for plot in plots}, None)
    width = NumberBox("Width (pixels)", "", limits=(200, 8000), whole=True, value=1200)
    height = NumberBox("Height (pixels)", "", limits=(200, 8000), whole=True, value=800)
    Question(parent, "Export a picture", "Export…").ask(
        lambda: then(which.value, QSize(int(width.value()), int(height.value()))),
        form(which, width, height),
    )


def codes_in(text: str) -> list[str]:
    """A comma with no blank after it may be a decimal mark."""
    return list(filter(None, map(str.strip, re.split(r";|,\s", text))))


def ask_for_codes(
    parent: QWidget, where: str, codes: Sequence[str], then: Callable[[list[str]], object]
) -> None:
    box = QLineEdit("; ".join(codes), placeholderText="such as 0; refused")
    box.setAccessibleName("Missing codes")
    box.setToolTip("Put a semicolon between codes.")
    words = label(f"In {where}, read these as gaps:")
    Question(parent, "Missing codes", "OK").ask(lambda: then(codes_in(box.text())), words, box)
    box.setFocus()
