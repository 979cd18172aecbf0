"""Put a mutant of the plain port to some cases, quickly."""

import ast
import signal
from collections import defaultdict
from functools import cache, lru_cache
from itertools import chain
from operator import eq
from typing import Any, NamedTuple

from tests.conformance.mutation import plain_port
from tests.conformance.mutation.mutants import FUNCTIONS, HELPERS, SOURCE, watching
from tide.conformance.answers import agrees

_LETTERS = {
    "pool": "pool",
    "sockets": "N",
    "dock_window": "W",
    "gap": "G",
    "arrival_window_frac": "A",
    "drift_out_window_frac": "F",
    "preload_lead": "lead",
    "eviction_grace": "grace",
}
_INPUTS = (
    "seed",
    "parts",
    "round",
    "created",
    "installed",
    "t",
    "socket",
    "cycle",
    "tick",
    "until_day",
)
# Mutants share what these give, unless the mutation is inside them.
_SHARED = ("shuffle", "bare", "seam", "deck", "plan", "stays_near", "sockets", "boundary")
_PATIENCE = 1.0
MOST_CALLS = 20_000
_CODE = compile(SOURCE + HELPERS, "plain_port", "exec")


class Question(NamedTuple):
    where: Any
    function: str
    arguments: tuple
    expected: Any = None


class Stuck(BaseException):
    pass


def questions_in(file, where=""):
    """From a vectors file, read as a runner would."""
    calendar = file.get("calendar")
    if calendar:
        numbers = {key: _read(value) for key, value in calendar.items() if key != "seasons"}
        dawn, dusk = numbers.pop("daylight")
        events = [
            {k: v if k == "name" else int(v) for k, v in e.items()} for e in calendar["events"]
        ]
        numbers["events"] = tuple(plain_port.Event(**event) for event in events)
        calendar = plain_port.Calendar(
            seasons=tuple(calendar["seasons"]), dawn=dawn, dusk=dusk, **numbers
        )
    tuning = plain_port.Tuning(**dict(_knobs(file["tide"]))) if file.get("tide") else None
    changes = tuple((int(change["at"]), _knobs(change)) for change in file.get("changes", ()))
    shipped = tuple(
        (int(change["at"]), _knobs(change), change["starts"])
        for change in file.get("saves", {}).get("changes", ())
    )
    world = plain_port.World(int(file.get("origin", 0)), tuning, changes, calendar, shipped)
    return [
        Question(
            where,
            f"answer_{case['layer']}",
            (world, *(_read(case[name]) for name in _INPUTS if name in case)),
        )
        for case in file["cases"]
    ]


def _knobs(table):
    return tuple(
        (_LETTERS[key], tuple(value) if key == "pool" else _read(value))
        for key, value in table.items()
        if key in _LETTERS
    )


def _read(value):
    if isinstance(value, list):
        return tuple(map(_read, value))
    return int(value) if isinstance(value, str) else value


def _calls(function):
    called = (node.func for node in ast.walk(function) if isinstance(node, ast.Call))
    return {node.id for node in called if isinstance(node, ast.Name)} & set(FUNCTIONS)


@cache
def _reach(name):
    return {name}.union(*map(_reach, _calls(FUNCTIONS[name])))


def _fresh():
    port = {}
    exec(_CODE, port)
    return port


_PLAIN = _fresh()
_PLAIN.update({name: lru_cache(300_000)(_PLAIN[name]) for name in _SHARED})


def port_of(mutant):
    port, changed = _fresh(), _changed(mutant)
    exec(mutant.code, port)
    for name in _SHARED:
        if _reach(name).isdisjoint(changed):
            port[name] = _PLAIN[name]
        elif name not in changed and name in ("bare", "deck", "plan"):
            port[name] = _remembering(port[name])
    return port


def _remembering(function):
    remembered = cache(function)

    def call(*arguments):
        try:
            hash(arguments)
        except TypeError:
            return function(*arguments)
        return remembered(*arguments)

    return call


def _changed(mutant):
    return {function.name for function in ast.parse(mutant.code).body}


def answer(question, port=_PLAIN):
    return port[question.function](*question.arguments)


class Bench:
    """Cases, each with the answer that the plain port gives."""

    def __init__(self, questions):
        self.questions = [q._replace(expected=answer(q)) for q in questions]
        self._killers = defaultdict(list)

    def first_wrong(self, mutant, among=None):
        """A case that it gets wrong, and how: a crash or a hang leaves a missing answer."""
        port, changed = port_of(mutant), _changed(mutant)
        killers = self._killers[min(changed)]
        reaching = {name for name in FUNCTIONS if _reach(name) & changed}
        others = (q for q in among or self.questions if q.function in reaching)
        for question in chain(tuple(killers), others):
            how = _fault(port[question.function], question.arguments, question.expected, agrees)
            if how:
                if how != "hangs":
                    killers[:] = [question, *(q for q in killers if q is not question)]
                return question, how
        return None


class Calls:
    """The calls that some cases make to each function of the port, and what they return.

    A mutant whose function returns all the same changes no answer, which is quick to see.
    """

    def __init__(self, questions):
        self._made = {name: {} for name in FUNCTIONS}
        port = _fresh()
        port.update({name: self._recording(name, port[name]) for name in FUNCTIONS})
        port.update({name: cache(port[name]) for name in _SHARED})
        for self._question in questions:
            answer(self._question, port)

    def disturbed_by(self, mutant, most):
        """The cases in which its function returns something else."""
        (name,) = _changed(mutant)
        function, disturbed = port_of(mutant)[name], {}
        for arguments, result, question in self._made[name].values():
            if id(question) not in disturbed and _fault(function, arguments, result, eq):
                disturbed[id(question)] = question
                if len(disturbed) == most:
                    break
        return list(disturbed.values())

    def _recording(self, name, function):
        made = self._made[name]

        def record(*arguments):
            result = function(*arguments)
            if len(made) < MOST_CALLS:
                key = tuple(frozenset(a) if type(a) is set else a for a in arguments)
                made.setdefault(key, (arguments, result, self._question))
            return result

        return record


def _fault(function, arguments, expected, is_same):
    try:
        _set_alarm(_PATIENCE)
        found = function(*arguments)
        return None if found == expected or is_same(expected, found) else "differs"
    except Stuck:
        return "hangs"
    except Exception:
        return "crashes"
    finally:
        _set_alarm(0)


def _set_alarm(seconds):
    """In this process's own time, which a busy machine does not stretch."""
    if hasattr(signal, "setitimer"):
        if seconds and signal.getsignal(signal.SIGVTALRM) is not _give_up:
            signal.signal(signal.SIGVTALRM, _give_up)
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)


def _give_up(*_):
    raise Stuck


def watch_over(questions):
    """The type, and the least and most values, that each expression of the port takes."""
    seen = {}

    def watch(key, value):
        if value is not None:
            number = value if type(value) is int else 0
            kind, least, most = seen.get(key) or (type(value).__name__, number, number)
            if not least < number < most:
                seen[key] = kind, min(least, number), max(most, number)
        return value

    port = _fresh() | {"watch": watch}
    exec(watching().code, port)
    port.update({name: cache(port[name]) for name in _SHARED})
    for question in questions:
        answer(question, port)
    return seen
