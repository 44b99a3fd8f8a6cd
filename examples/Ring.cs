// Finds the point on a ring nearest to (0, 3). With any argument, it then shows the ring rotating.
using System;

using Nearglow;

static class Ring {
  static void Place(float[] ring, double turned) {
    for (int row = 0; row < 360; ++row) {
      ring[2 * row] = (float)Math.Cos(row * Math.PI / 180 + turned);
      ring[2 * row + 1] = (float)Math.Sin(row * Math.PI / 180 + turned);
    }
  }

  static void Main(string[] arguments) {
    var ring = new float[2 * 360];
    Place(ring, 0);
    using (var pinned = new PinnedPoints(ring, 2)) {
      using (var searcher = new Searcher()) {
        Hit hit = searcher.Nearest(pinned.Points, new double[] { 0, 3 })[0];
        Console.WriteLine($"row {hit.Row} at distance {hit.Distance:G6}");
      }
      if (arguments.Length == 0) return;

      using (var viewer = new Viewer(pinned.Points, "ring")) {
        for (int frame = 1; viewer.Update(); ++frame) {
          Place(ring, frame * 0.002);
        }
        Console.WriteLine($"{viewer.Selected().Length} selected");
      }
    }
  }
}
