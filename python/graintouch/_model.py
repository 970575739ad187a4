"""Hands a model to the one reader of case files, which checks it."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

Model: TypeAlias = str | Mapping[str, Any]


def _entries(table: Mapping[str, Any]) -> list[str]:
    return [
        f"{_value(str(key))} = {_value(value)}" for key, value in table.items() if value is not None
    ]


def _value(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return f"{{{', '.join(_entries(value))}}}"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, Iterable):
        return f"[{', '.join(map(_value, value))}]"
    raise TypeError(f"a model holds numbers, text, lists and dicts, but not {value!r}")


def toml_of(model: Model) -> str:
    return model if isinstance(model, str) else "\n".join(_entries(model))
