"""Nearest-neighbour search, and a viewer for arrays, tables and files. GPU arrays stay on the GPU."""

from ._index import Index
from ._library import NearglowError, version
from ._search import Hit, nearest, neighbours
from ._viewer import Viewer, render, serve, show, widget

__all__ = [
    "Hit",
    "Index",
    "NearglowError",
    "Viewer",
    "nearest",
    "neighbours",
    "render",
    "serve",
    "show",
    "version",
    "widget",
]
