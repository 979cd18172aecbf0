"""Record what the installed `tide` answers, as the release that later ones are held to."""

import json

from tests.release import surface


def write(name, entries):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    (surface.RECORDED / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    print(f"Recording {surface.tide.__file__}")
    write("names", surface.names())
    write("flags", surface.flags())
    write("commands", {call: surface.answer_of_command(call) for call in surface.commands()})
    write("expressions", {e: surface.answer_of_expression(e) for e in surface.expressions()})
