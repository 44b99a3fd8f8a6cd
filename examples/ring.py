"""Finds the point on a ring nearest to (0, 3). With any argument, it then shows the ring rotating."""

import sys

import numpy as np

import nearglow

angles = np.arange(360) * np.pi / 180
points = np.column_stack([np.cos(angles), np.sin(angles)])
if hit := nearglow.nearest(points, (0, 3)):
    print(f"row {hit.row} at distance {hit.distance:g}", flush=True)

if len(sys.argv) > 1:
    with nearglow.Viewer(points, color=angles, title="ring") as viewer:
        while viewer.is_open:
            angles += 0.002
            points[:, 0], points[:, 1] = np.cos(angles), np.sin(angles)
            viewer.update()
    print(f"{len(viewer.selected)} selected")
