"""One control for each kind of declared parameter."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from clusterlab.base.parameters import Choice, Integer, Number, Parameter, Radius, Switch
from clusterlab_gui.widgets.controls import Chooser, Slider, button, checkbox, label
from clusterlab_gui.widgets.layouts import column, row
from clusterlab_gui.widgets.number_box import NumberBox

_NOTCHES = 300
RADIUS_RANGE = (0.004, 3.0)
"""What the slider spans, in multiples of the points' spread."""


class Field(QWidget):
    chosen = Signal(object, object)
    """The value (None for automatic), and the drag that it is part of, if any."""
    let_go = Signal()

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.parameter = parameter
        self.title = label(parameter.label, wrap=True)
        self._drag: object = None

    def put(self, value: Any, automatic: bool) -> None:
        """Show the value in use; `automatic` if it is not the user's own."""
        raise NotImplementedError

    def choose(self, value: Any) -> None:
        self.chosen.emit(value, self._drag)

    def _slider(self, value_at: Callable[[int], Any]) -> Slider:
        slider = Slider(self.parameter.label, self.parameter.help)
        slider.valueChanged.connect(lambda notch: self.choose(value_at(notch)))
        slider.sliderPressed.connect(lambda: setattr(self, "_drag", object()))
        slider.sliderReleased.connect(self._end_drag)
        return slider

    def _box(self, limits: tuple[float, float], letters: int) -> NumberBox:
        name, tip, whole = (
            self.parameter.label,
            self.parameter.help,
            isinstance(self.parameter, Integer),
        )
        return NumberBox(name, tip, self.choose, limits, whole=whole, letters=letters)

    def _end_drag(self) -> None:
        self._drag = None
        self.let_go.emit()


class NumberField(Field):
    def __init__(self, parameter: Integer | Number) -> None:
        super().__init__(parameter)
        self.slider: Slider | None = None
        if isinstance(parameter, Integer) and parameter.slider_high:
            self.slider = self._slider(int)
            self.slider.setRange(parameter.low, parameter.slider_high)
            self.slider.setPageStep(1)
        self.box = self._box((parameter.low, parameter.high), letters=3 if self.slider else 6)
        controls = row(*([self.slider] if self.slider else []), self.box)
        self.automatic = None
        if parameter.default is None:
            self.automatic = _automatic_box(self, self.box)
            controls.addWidget(self.automatic)
        if self.slider and len(parameter.label) > 14:
            self.setLayout(column(self.title, controls, spacing=2))
        else:
            self.setLayout(row(self.title, controls, grow=controls if self.slider else self.title))

    def put(self, value: Any, automatic: bool) -> None:
        if self.automatic:
            self.automatic.setChecked(automatic)
            _put_or_await(self.box, value)
        else:  # its lowest value may have a word of its own
            self.box.put(value)
        if value is not None and self.slider:
            self.slider.put(value)


class RadiusField(Field):
    def __init__(self, parameter: Radius) -> None:
        super().__init__(parameter)
        self._ends: Sequence[float] = RADIUS_RANGE
        self.slider = self._slider(self._radius_at)
        self.slider.setRange(0, _NOTCHES)
        self.box = self._box((1e-100, 1e100), letters=8)
        self.automatic = _automatic_box(self, self.box)
        self.unit = label(role="muted")
        controls, note = row(self.slider, self.box), row(self.unit, None, self.automatic)
        self.setLayout(column(self.title, controls, note, spacing=1))

    def measure_in(self, unit: str, ends: Sequence[float]) -> None:
        self.unit.setText(f"in {unit}")
        if not self.slider.isSliderDown():
            self._ends = ends

    def put(self, value: Any, automatic: bool) -> None:
        self.automatic.setChecked(automatic)
        _put_or_await(self.box, value)
        if value is not None:
            low, high = map(math.log, self._ends)
            self.slider.put(round((math.log(value) - low) / (high - low) * _NOTCHES))

    def _radius_at(self, notch: int) -> float:
        low, high = self._ends
        return float(f"{low * (high / low) ** (notch / _NOTCHES):.3g}")


class ChoiceField(Field):
    def __init__(self, parameter: Choice) -> None:
        super().__init__(parameter)
        self.choice, self.options = parameter, dict(parameter.options)
        self.chooser = Chooser(parameter.label, parameter.help, self.choose)
        self.title.setWordWrap(False)
        if len(parameter.label) + max(map(len, self.options.values())) > 31:
            self.setLayout(column(self.title, self.chooser, spacing=2))
        else:
            self.setLayout(row(self.title, self.chooser, grow=self.chooser))

    def put(self, value: Any, automatic: bool) -> None:
        self.chooser.offer(self.options, value)


class SwitchField(Field):
    def __init__(self, parameter: Switch) -> None:
        super().__init__(parameter)
        self.box = checkbox(parameter.label, parameter.help, self.choose)
        self.setLayout(row(self.box))

    def put(self, value: Any, automatic: bool) -> None:
        self.box.setChecked(bool(value))


class SeedField(Field):
    def __init__(self, parameter: Integer) -> None:
        super().__init__(parameter)
        self.box = self._box((parameter.low, parameter.high), letters=4)
        self.renew = button("New seed", "Try other random choices.", lambda: self.box.stepBy(1))
        self.setLayout(row(self.title, self.box, self.renew, grow=self.box))

    def put(self, value: Any, automatic: bool) -> None:
        self.box.put(value)


def field_for(parameter: Parameter) -> Field | None:
    """None for positions, which are set on the canvas."""
    match parameter:
        case Integer(name="seed"):
            return SeedField(parameter)
        case Integer() | Number():
            return NumberField(parameter)
        case Radius():
            return RadiusField(parameter)
        case Choice():
            return ChoiceField(parameter)
        case Switch():
            return SwitchField(parameter)
    return None


def _put_or_await(box: NumberBox, value: float | None) -> None:
    box.setSpecialValueText("…" if value is None else "")
    box.put(box.minimum() if value is None else value)


def _automatic_box(field: Field, box: NumberBox) -> QCheckBox:
    def toggle(on: bool) -> None:
        field.choose(None if on or box.specialValueText() else box.value())

    return checkbox("Estimate", "Work this value out from the data.", toggle)
