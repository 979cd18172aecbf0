"""Small configs that break a rule, for its explanation."""


def tide_example(lands: int, *lines: str) -> str:
    pool = ", ".join(f'"{letter}"' for letter in "abcdefghijklm"[:lands])
    return "\n".join(("[tide]", f"pool = [{pool}]", *lines, ""))


def event_example(*lines: str) -> str:
    heading = ("[clock]", 'kind = "ticks"', "[[calendar.event]]", 'name = "eclipse"')
    return "\n".join((*heading, *lines, ""))
