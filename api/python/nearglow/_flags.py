"""Turns keywords into the flags of the nearglow command, which reads and checks them."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

_VALUES = """backend size point_size brightness draw color_scale color_map color_range highlight overlap where
    section select find k theme bounds aspect up view camera vertical_scale lighting cursor port host
    fps trail frame separator decimal distance_to distance_axes distance_from memory gpu_memory cache_size"""
_REPEATED = ("hide", "pin", "label")
_PAIRS = {"palette": "=", "annotate": ":"}
_ONLY_TEXT = ("where", "select", "annotate")
_SWITCHES = ("dim", "selection_only", "orthographic", "play", "follow", "frames", "same_rows", "all_rows")
_TOGGLES = ("tooltip", "legend", "names", "axes", "loop", "header")
_KEYWORDS = {*_VALUES.split(), *_REPEATED, *_PAIRS, *_SWITCHES, *_TOGGLES}

# These say how a file is read or played.
_FOR_FILES = """frame frames separator decimal header distance_to distance_axes distance_from same_rows
    all_rows play follow trail loop fps"""
FILE_KEYWORDS = frozenset(_FOR_FILES.split())


def items_of(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | set | range | np.ndarray) else [value]


def flags_of(keywords: Mapping[str, Any]) -> list[str]:
    flags = []
    for keyword, value in keywords.items():
        flag = keyword.replace("_", "-")
        if keyword not in _KEYWORDS:
            raise TypeError(f"there is no keyword {keyword!r}. There are: {', '.join(sorted(_KEYWORDS))}")
        if value is None or (isinstance(value, str) and not value):
            continue
        texts = value.values() if keyword in _PAIRS and isinstance(value, Mapping) else [value]
        if keyword in _ONLY_TEXT and not all(isinstance(text, str) for text in texts):
            raise TypeError(
                f"{keyword} takes filters, such as 'n > 3'. A viewer's selected and annotations take rows"
            )
        if keyword in _SWITCHES or keyword in _TOGGLES:
            flags += [f"--{flag}"] if value else [f"--no-{flag}"] if keyword in _TOGGLES else []
        elif keyword in _PAIRS and isinstance(value, Mapping):
            flags += [f"--{flag}={name}{_PAIRS[keyword]}{text}" for name, text in value.items()]
        elif keyword in _REPEATED or keyword in _PAIRS:
            flags += [f"--{flag}={item}" for item in items_of(value)]
        else:
            flags.append(f"--{flag}={('x' if keyword == 'size' else ',').join(map(str, items_of(value)))}")
    return flags


def with_keywords(message: str) -> str:
    """A message about flags, as one about keywords."""

    def keyword_of(flag: re.Match[str]) -> str:
        keyword = flag[1].replace("-", "_")
        return keyword if keyword in _KEYWORDS or keyword in ("color", "x", "y", "z", "dataset") else flag[0]

    return re.sub(r"(?<![\w\"-])--([a-z-]+)", keyword_of, message)
