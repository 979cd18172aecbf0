"""Every small way to break the plain port, made mechanically from its syntax tree."""

import ast
import copy
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from tests.conformance.mutation.misreadings import MISREADINGS

SOURCE = Path(__file__).with_name("plain_port.py").read_text(encoding="utf-8")
FUNCTIONS = {f.name: f for f in ast.parse(SOURCE).body if isinstance(f, ast.FunctionDef)}

# What other languages do to a number.
HELPERS = """
import math, struct
def int32(x): return (x + 2**31) % 2**32 - 2**31
def int64(x): return (x + 2**63) % 2**64 - 2**63
def double(x): return int(float(x))
def single(x): return struct.unpack("f", struct.pack("f", x))[0]
def quotient(a, b): return abs(a) // b * (1 if a >= 0 else -1)
"""
_FOR_BINARY = {
    ast.Add: ["{a} - {b}", "{a} * {b}", "{a} ^ {b}", "{a} | {b}"],
    ast.Sub: ["{a} + {b}", "{b} - {a}", "abs({a} - {b})"],
    ast.Mult: ["{a} + {b}", "{a} // {b}"],
    ast.Div: ["{a} * {b}", "{b} / {a}", "{a} // {b}"],
    ast.FloorDiv: [
        *("{a} % {b}", "quotient({a}, {b})", "-(-{a} // {b})", "(2 * {a} + {b}) // (2 * {b})"),
        *("math.floor(float({a}) / float({b}))", "math.floor({a} / {b})"),
        "quotient({a}, {b}) - ({a} < 0)",
    ],
    ast.Mod: [
        *("{a} // {b}", "{a} - quotient({a}, {b}) * {b}", "abs({a}) % {b}", "int64({a}) % {b}"),
        *("abs(int64({a})) % {b}", "({a} & 2**63 - 1) % {b}", "({a} & 2**32 - 1) % {b}"),
        *("({a} >> 32) % {b}", "{a} * {b} >> 64", "{a} & {b} - 1"),
        "{a} - quotient({a}, {b}) * {b} + {b} * ({a} < 0)",
    ],
    ast.LShift: ["{a} >> {b}", "{a} << {b} | {a} >> 64 - {b}"],
    ast.RShift: ["{a} << {b}", "int64({a}) >> {b} & MASK"],
    ast.BitXor: ["{a} | {b}", "{a} & {b}", "{a} + {b} & MASK"],
    ast.BitAnd: ["{a} | {b}", "{a} - {b}"],
    ast.BitOr: ["{a} & {b}", "{a} ^ {b}", "{a} - {b}"],
}
_ORDERINGS = ("<", "<=", ">", ">=", "==", "!=")
_FIELDS = [
    *(["N", "W", "G", "lead", "grace"], ["A", "F"], ["round", "index", "M"], ["start", "end"]),
    *(["number", "origin", "end", "N", "slot"], ["every", "offset", "lasts"]),
    [
        "ticks_per_hour",
        "hours_per_day",
        "days_per_month",
        "months_per_season",
        "dawn",
        "dusk",
        "contract_days",
    ],
]
# What a port would use if it never read the key.
_DEFAULTS = {
    "W": 158400,
    "G": 100800,
    "A": 0.15,
    "F": 0.25,
    "lead": 600,
    "grace": 20,
    "origin": 0,
    "ticks_per_hour": 50,
    "hours_per_day": 24,
    "days_per_month": 10,
    "months_per_season": 3,
    "dawn": 6,
    "dusk": 18,
    "contract_days": 60,
    "landing": None,
    "offset": 0,
    "lasts": 1,
}


class Mutant(NamedTuple):
    """`code` defines some of the port's functions afresh."""

    name: str
    code: str


def misread(name):
    return edited(name, MISREADINGS[name])


def edited(name, edits):
    code = SOURCE
    for old, new in edits:
        assert code.count(old) == 1, (name, old)
        code = code.replace(old, new)
    functions, before = code.split("\n\n\n"), SOURCE.split("\n\n\n")
    return Mutant(name, "\n".join(function for function in functions if function not in before))


def mechanical(seen):
    """`seen` has the type and the range of each expression, from `watching`."""
    for name, function in FUNCTIONS.items():
        nodes = list(ast.walk(function))
        names = defaultdict(set)
        for place, node in enumerate(nodes):
            if isinstance(node, ast.Name) and (name, place) in seen:
                names[seen[name, place][0]].add(node.id)
        if not names:
            continue  # no case reached it
        known = {ast.unparse(function)}
        for place, node in enumerate(nodes):
            kind, *bounds = seen.get((name, place), (None, 0, 0))
            for text in _replacements(node, kind, bounds, sorted(names[kind])):
                if (code := _with(function, place, text)) not in known and compiles(code):
                    known.add(code)
                    was = ast.unparse(node).splitlines()[0]
                    yield Mutant(f"{name}:{node.lineno}:{node.col_offset}: {was} -> {text}", code)


def compiles(code):
    try:
        return bool(compile(code, "mutant", "exec"))
    except SyntaxError:  # a break outside any loop
        return False


def watching():
    """The port, with each expression passed through `watch(key, value)`."""
    code = []
    for name, function in FUNCTIONS.items():
        function = copy.deepcopy(function)
        places = {node: place for place, node in enumerate(ast.walk(function))}
        code.append(ast.unparse(_Watcher(name, places).visit(function)))
    return Mutant("watching", "\n".join(code))


class _Watcher(ast.NodeTransformer):
    def __init__(self, name, places):
        self.name, self.places = name, places

    def visit(self, node):
        self.generic_visit(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if (
            not isinstance(node, ast.expr)
            or isinstance(node, ast.Slice | ast.Starred)
            or not is_read
        ):
            return node
        key = ast.Constant((self.name, self.places[node]))
        return ast.Call(ast.Name("watch"), [key, node], [])


def _replacements(node, kind, bounds, alike):
    if isinstance(node, ast.stmt):
        yield from _for_statement(node)
    if kind is None or kind in ("function", "type", "builtin_function_or_method", "NoneType"):
        return
    text = f"({ast.unparse(node)})"
    if kind == "int":
        yield from (f"{text} + 1", f"{text} - 1")
        if not isinstance(node, ast.Constant):
            least, size = bounds[0], max(map(abs, bounds))
            yield from ("0", f"max({text}, 1)") if least < 1 else ("0",)
            yield from (f"abs({text})", f"max({text}, 0)") if least < 0 else ()
            narrowed = {2**31: "int32", 2**53: "double", 2**63: "int64"}
            yield from (f"{how}({text})" for limit, how in narrowed.items() if size >= limit)
    elif kind == "float":
        yield from (f"{text} + 0.1", f"1 - {text}", f"single({text})", f"round({text}, 6)")
    elif kind == "bool":
        yield from ("True", "False", f"not {text}")
    elif kind in ("list", "tuple", "range"):
        yield from (f"{text}[1:]", f"{text}[:-1]", f"{text}[::-1]", f"{text}[:1]", f"{text}[-1:]")
    yield from _for_shape(node, alike)


def _for_shape(node, alike):
    def shown(inner):
        return f"({ast.unparse(inner)})"

    match node:
        case ast.Name():
            yield from alike
        case ast.Constant(str()):
            yield repr(node.value.upper())
        case ast.Attribute(value, field):
            others = (other for group in _FIELDS if field in group for other in group)
            yield from (f"{shown(value)}.{other}" for other in others)
            if field in _DEFAULTS:
                yield repr(_DEFAULTS[field])
        case ast.BinOp(left, op, right):
            forms = ["{a}", "{b}", *_FOR_BINARY[type(op)]]
            yield from (form.format(a=shown(left), b=shown(right)) for form in forms)
        case ast.Compare(left, [ast.In() | ast.NotIn() | ast.Is()]):
            pass
        case ast.Compare(left, _, [right]):
            yield from (f"{shown(left)} {op} {shown(right)}" for op in _ORDERINGS)
        case ast.BoolOp(op, values):
            yield from map(shown, values)
            yield (" or " if isinstance(op, ast.And) else " and ").join(map(shown, values))
        case ast.UnaryOp(_, operand):
            yield shown(operand)
        case ast.Call(ast.Name("min" | "max" | "clamp" | "sorted" | "reversed" as name), inner):
            yield from map(shown, inner)
            yield f"{'max' if name == 'min' else 'min'}({', '.join(map(shown, inner))})"
        case ast.Tuple(items) if not any(isinstance(item, ast.Starred) for item in items):
            for turn in range(len(items) - 1):
                swapped = [*items[:turn], items[turn + 1], items[turn], *items[turn + 2 :]]
                yield f"({', '.join(map(shown, swapped))})"


def _for_statement(node):
    if not isinstance(node, ast.FunctionDef):
        yield "pass"
    if isinstance(node, ast.Continue):
        yield "break"
    if isinstance(node, ast.If | ast.For) and not node.orelse:
        yield ast.unparse(type(node)(**vars(node) | {"body": [*node.body, ast.Break()]}))
    if isinstance(node, ast.If) and not node.orelse:
        yield ast.unparse(ast.While(node.test, node.body, []))


def _with(function, place, text):
    function = copy.deepcopy(function)
    target = list(ast.walk(function))[place]
    new = ast.parse(text).body[0]

    class Replacer(ast.NodeTransformer):
        def visit(self, node):
            if node is target:
                return new if isinstance(node, ast.stmt) else new.value
            return self.generic_visit(node)

    return ast.unparse(Replacer().visit(function))
