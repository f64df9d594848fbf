"""Seeded true rewrites and wrong mutants of known formulas. mpmath says which is which."""

import ast
import operator
from itertools import cycle, islice
from random import Random

import mpmath

# Identities that hold wherever the left side is defined and its bases are positive.
_TRUE = {
    "+": ["{b} + {a}", "{a} - -{b}", "(2*{a} + 2*{b})/2"],
    "-": ["-({b} - {a})", "-{b} + {a}"],
    "*": ["{b}*{a}", "{a}*({b} + 1) - {a}", "(({a} + {b})**2 - ({a} - {b})**2)/4"],
    "/": ["{a}*{b}**(-1)", "{a}*{b}/{b}**2", "(-{a})/(-{b})", "({a} + {b})/{b} - 1"],
    "square": ["{a}*{a}", "abs({a})**2", "({a} - 1)*({a} + 1) + 1"],
    "power": ["exp({b}*log({a}))", "({a}**2)**({b}/2)", "(1/{a})**(-{b})", "{a}*{a}**({b} - 1)"],
    "log": ["-log(1/{a})", "2*log(sqrt({a}))", "log1p({a} - 1)", "log(6*{a}) - log(2) - log(3)"],
    "exp": ["expm1({a}) + 1", "exp({a}/2)**2", "cosh({a}) + sinh({a})", "exp({a} + 1)/exp(1)"],
    "sqrt": ["{a}**0.5", "{a}/sqrt({a})", "exp(log({a})/2)", "sqrt(4*{a})/2"],
    "gamma": ["gamma({a} + 1)/{a}", "factorial({a} - 1)"],
    "factorial": ["gamma({a} + 1)", "factorial({a} + 1)/({a} + 1)"],
    "binomial": ["binomial({a}, {a} - {b})", "factorial({a})/factorial({b})/factorial({a} - {b})"],
    "name": ["sqrt({a}**2)", "exp(log({a}))", "({a}**2 + {a})/({a} + 1)"],
}
_FALSE = {
    "+": ["{a} - {b}", "{a}", "{a}*{b}"],
    "-": ["{a} + {b}", "{b} - {a}", "{a}"],
    "*": ["{a}/{b}", "{a} + {b}", "{b}"],
    "/": ["{a}*{b}", "{b}/{a}", "{a}/({b} + 1)"],
    "square": ["{a}", "{a}**3"],
    "power": ["{a}**(-{b})", "{a}**({b} + 1)", "{a}*{b}"],
    "log": ["log({a})/log(10)", "{a} - 1", "log1p({a})"],
    "exp": ["exp(-{a})", "1 + {a}", "2.718281828459045235**{a}"],
    "sqrt": ["{a}"],
    "gamma": ["factorial({a})"],
    "factorial": ["gamma({a})"],
    "binomial": ["binomial({a} + 1, {b})"],
    "name": ["{a} + 1", "2*{a}", "{a}**2", "{a} + 1e-40"],
    "number": ["{a} + 1", "-{a}", "{a}*1.000000000001"],
}
_SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_BINARY = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def rewrites(formulas, count, seed=0):
    """Pairs of a known formula and an equal one, made by one to three identities."""
    random = Random(seed)
    for known in islice(cycle(formulas), count):
        text = known.text
        for _ in range(random.randint(1, 3)):
            text = _edited(text, _TRUE, random)
        assert _agrees(known, text), text
        yield known, text


def mutants(formulas, count, seed=0):
    """Pairs of a known formula and one with a slip that changes its value."""
    random = Random(seed)
    for known, text in rewrites(formulas, count, seed):
        while _agrees(known, mutant := _edited(text, _FALSE, random)):
            pass
        yield known, mutant


def value(text, point):
    """The value at mpmath's precision; None where it is not a real number."""

    def walk(node):
        match node:
            case ast.Constant():
                result = mpmath.mpf(text[node.col_offset : node.end_col_offset])
            case ast.Name():
                result = mpmath.mpf(point[node.id])
            case ast.UnaryOp():
                result = -walk(node.operand)
            case ast.BinOp():
                result = _BINARY[type(node.op)](walk(node.left), walk(node.right))
            case ast.Call():
                function = abs if node.func.id == "abs" else getattr(mpmath, node.func.id)
                result = function(*map(walk, node.args))
        if isinstance(result, mpmath.mpc) or not mpmath.isfinite(result):
            raise ValueError
        return result

    try:
        return walk(ast.parse(text, mode="eval").body)
    except (ValueError, ZeroDivisionError):
        return None


def _agrees(known, text):
    with mpmath.workdps(400):
        pairs = [(value(known.text, point), value(text, point)) for point in known.points]
        return all(new is not None and abs(new - old) < 1e-80 * abs(old) for old, new in pairs)


def _edited(text, rules, random):
    tree = ast.parse(text, mode="eval")
    functions = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    places = {}
    for node in ast.walk(tree):
        kind, operands = _parts(node)
        if kind in rules and node not in functions:
            places.setdefault(kind, []).append((node, operands))
    kind = random.choice(sorted(places))
    node, operands = random.choice(places[kind])
    a, b = (f"({text[x.col_offset : x.end_col_offset]})" for x in (operands[0], operands[-1]))
    new = random.choice(rules[kind]).format(a=a, b=b)
    return f"{text[: node.col_offset]}({new}){text[node.end_col_offset :]}"


def _parts(node):
    match node:
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
            return "square", [node.left]
        case ast.BinOp(op=ast.Pow()):
            varying = any(isinstance(x, ast.Name) for x in ast.walk(node.right))
            return "power" if varying else None, [node.left, node.right]
        case ast.BinOp():
            return _SYMBOLS[type(node.op)], [node.left, node.right]
        case ast.Call():
            return node.func.id, node.args
        case ast.Name():
            return "name", [node]
        case ast.Constant():
            return "number", [node]
    return None, []
