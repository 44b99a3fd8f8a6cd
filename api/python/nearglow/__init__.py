"""Finds the nearest of your points, and shows them, without moving them off their device."""

from ._library import NearglowError, version
from ._search import Hit, nearest, neighbours
from ._viewer import Viewer, show

__all__ = ["Hit", "NearglowError", "Viewer", "nearest", "neighbours", "show", "version"]
