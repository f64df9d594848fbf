"""Any catalogue entry as a function of arrays, to the last digits of a double.

A closed form is evaluated in the widest floats, with a bound on its error. The few elements that
the bound cannot vouch for are certified one at a time, which is slow but right.
"""

from collections.abc import Callable
from functools import lru_cache, reduce
from inspect import Parameter, Signature
from types import ModuleType
from typing import Any

import numpy as np

from clockproof.derivations import catalogue
from clockproof.derivations.errors import InputError
from clockproof.derivations.formula import Formula
from clockproof.numeric import arrays, certified, forms, inputs, tracked
from clockproof.numeric.arrays import Array
from clockproof.numeric.tracked import Evaluation, Tracked, Wide

_CHUNK = 1 << 13  # small enough that the intermediate arrays stay in the cache
_DIGITS = 19


def namespace(topic: str) -> ModuleType:
    """A topic's float functions, as a module that `dir` and `help` can list."""
    module = ModuleType(f"{__package__}.{topic}", f"The formulas of {topic}, over arrays.")
    functions = [float_function(formula) for formula in catalogue.of_topic(topic).values()]
    vars(module).update({function.__name__: function for function in functions})
    vars(module)["__all__"] = [function.__name__ for function in functions]
    return module


@lru_cache(maxsize=1024)
def float_function(formula: Formula) -> Callable[..., Any]:
    """The formula as a function that broadcasts, with any components on the last axes."""
    names = [parameter.python_name for parameter in formula.domain.parameters]

    def function(*positional: object, **keywords: object) -> Any:
        if len(positional) > len(names):
            raise InputError(f"{formula.name} takes only {', '.join(names)}")
        given = dict(zip(names, positional, strict=False))
        if twice := given.keys() & keywords.keys():
            raise InputError(f"{min(twice)} is given twice")
        return _evaluate(formula, inputs.with_defaults(formula, given | keywords))

    topic, _, function.__name__ = formula.name.partition(".")
    function.__qualname__ = function.__name__
    function.__module__ = f"{__package__}.{topic}"
    function.__doc__ = _help(formula)
    vars(function)["__signature__"] = _signature(formula)
    return function


def _signature(formula: Formula) -> Signature:
    parameters, optional = [], True
    for parameter in reversed(formula.domain.parameters):
        optional = optional and parameter.default is not None
        default = float(parameter.default or 0) if optional else Parameter.empty
        kind = Parameter.POSITIONAL_OR_KEYWORD
        parameters.append(Parameter(parameter.python_name, kind, default=default))
    return Signature(parameters[::-1])


def _help(formula: Formula) -> str:
    lines = [formula.meaning, ""]
    lines += [f"{p.python_name}: {p.meaning}; {p.requirement}" for p in formula.domain.parameters]
    lines += ["", "Each may be a number or an array; arrays broadcast."]
    if formula.labels:
        axes = " by ".join(f"({', '.join(axis)})" for axis in formula.labels)
        lines.append(f"The result ends in the components {axes}.")
    if formula.saturate:
        lines.append("Saturation gives inf.")
    return "\n".join([*lines, *formula.conventions])


def _evaluate(formula: Formula, given: dict[str, object]) -> Any:
    columns = {name: arrays.as_array(value, name) for name, value in given.items()}
    shape = arrays.common_shape(columns)
    for name, column in columns.items():
        arrays.check_bounds(formula, name, column)
        columns[name] = column if column.ndim == 0 else np.broadcast_to(column, shape).reshape(-1)
    axes = tuple(len(axis) for axis in formula.labels)
    result = np.empty(shape + axes)
    rows = result.reshape(-1, len(formula.component_labels) or 1)
    step = _CHUNK if formula.closed else max(len(rows), 1)
    with np.errstate(all="ignore"):
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            chunk = {name: x[part] if x.ndim else x for name, x in columns.items()}
            _fill(formula, chunk, rows[part])
    return result[()]


def _fill(formula: Formula, columns: dict[str, Array], rows: Array) -> None:
    doubles, exact = zip(*map(arrays.as_doubles, columns.values()), strict=True)
    wide = {
        s: Tracked(x.astype(Wide)) for s, x in zip(formula.domain.symbols, doubles, strict=True)
    }
    usable = reduce(np.logical_and, exact) & _rescale(formula, wide) & _inside(formula, wide)
    usable = np.broadcast_to(usable, len(rows))
    if formula.closed:
        usable = usable & _fill_closed(formula, wide, rows)
    elif floats := certified.method(formula).floats:
        keywords = {
            parameter.python_name: np.broadcast_to(x, len(rows))[usable]
            for parameter, x in zip(formula.domain.parameters, doubles, strict=True)
        }
        if usable.any():
            values = np.reshape(floats(**keywords), (usable.sum(), -1))
            rows[usable] = values[:, [formula.index]] if formula.whole else values
    else:
        usable = np.zeros(len(rows), bool)
    known: dict[tuple[Any, ...], list[float]] = {}
    for row in np.flatnonzero(~usable):
        point = tuple(x.item(row) if x.ndim else x.item() for x in columns.values())
        if point not in known:
            known[point] = _certified(formula, dict(zip(columns, point, strict=True)))
        rows[row] = known[point]
    rows += 0.0  # no negative zero


def _rescale(formula: Formula, wide: dict[Any, Tracked]) -> Any:
    """Make the frequencies sum to one, and tell where they surely came close enough."""
    if not formula.domain.frequencies:
        return np.True_
    total = reduce(tracked.add, (wide[symbol] for symbol in formula.domain.frequencies))
    for symbol in formula.domain.frequencies:
        wide[symbol] = tracked.divide(wide[symbol], total)
    return abs(total.value - 1) < float(inputs.FREQUENCY_SLACK) - 1e-12


def _inside(formula: Formula, wide: dict[Any, Tracked]) -> Any:
    """Where the constraints between the parameters surely hold."""
    evaluate, inside = Evaluation(wide), np.True_
    for constraint in formula.domain.constraints:
        room, error = evaluate(constraint.gts - constraint.lts)
        inside = inside & (room > error if constraint.rel_op in ("<", ">") else room >= error)
    return inside


def _fill_closed(formula: Formula, wide: dict[Any, Tracked], rows: Array) -> Any:
    """Write the form's values, and tell which rows are sure."""
    evaluate, sure, saturated = Evaluation(wide), np.True_, np.False_
    for column, form in enumerate(forms.components(formula)):
        result = evaluate(form)
        rows[:, column] = result.value
        sure = sure & result.accurate
    # A double stands for any number that rounds to it, so near zero a margin is in doubt.
    blurred = Evaluation(
        {
            symbol: x if symbol.is_integer else Tracked(x.value, x.error + abs(x.value) * 2.0**-53)
            for symbol, x in wide.items()
        }
    )
    for margin, error in map(blurred, formula.margins):
        sure, saturated = sure & (margin > error), saturated | (margin <= -error)
    rows[np.broadcast_to(saturated, len(rows))] = np.inf
    return sure | saturated


def _certified(formula: Formula, given: dict[str, Any]) -> list[float]:
    """The values at one point, from ball arithmetic.

    A double counts as its binary value. On an edge it also counts as the decimal that it prints
    as, so that 0.1 + 0.9 is not above 1, and 2 × 0.35 + 0.3 reaches saturation.
    """
    try:
        point = inputs.checked(
            formula, {name: arrays.exactly(x, name) for name, x in given.items()}
        )
    except InputError:
        point = inputs.whole_point(formula, given)
    digits = min(_DIGITS, certified.method(formula).most_digits)
    if formula.closed and formula.saturate:
        decimal = inputs.whole_point(formula, given)
        if decimal != point and certified.certify(formula, decimal, 1)[0].text == "inf":
            point = decimal
    return [float(number) for number in certified.certify(formula, point, digits)]
