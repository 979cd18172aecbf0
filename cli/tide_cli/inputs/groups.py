"""Let a command take a group of options as one argument, so that each is declared once."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer must see it: each dataclass argument stands for its fields."""
    groups: dict[str, Any] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            parameters += inspect.signature(groups[name]).parameters.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def regrouped(**values: Any) -> None:
        grouped = {
            name: group(**{field: values.pop(field) for field in group.__dataclass_fields__})
            for name, group in groups.items()
        }
        command(**grouped, **values)

    by_keyword = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in parameters]
    regrouped.__signature__ = inspect.Signature(by_keyword)  # type: ignore[attr-defined]
    regrouped.__annotations__ = {p.name: p.annotation for p in parameters}
    return regrouped
