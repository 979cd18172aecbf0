"""The commands, in the groups that --help shows, and the layout of that help."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

# Each is the function of that name in the module of that name, under `commands`.
GROUPS = {
    "What docks when": ("forecast", "status", "deck", "calendar"),
    "Choose a design": ("recurrence", "odds", "coverage", "tune", "seeds"),
    "Change a live world": ("plan", "diff"),
    "Write a config": ("init", "validate", "rules", "schema"),
    "For engine programmers": ("export", "vectors", "verify"),
    "The card world": ("archive",),
}


class GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(len(name) for names in GROUPS.values() for name in names)
        for title, names in GROUPS.items():
            rows = [
                (name.ljust(width), self.commands[name].get_short_help_str(limit=200))
                for name in names
                if name in self.commands
            ]
            with formatter.section(title):
                formatter.write_dl(rows)


class PlainCommand(TyperCommand):
    """Lists an argument by its name alone, where typer would add a type such as <str>."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                name, help = record
                if parameter.param_type_name == "argument":
                    sections["Arguments"].append((parameter.metavar or name, help))
                else:
                    sections["Options"].append((name, help))
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
