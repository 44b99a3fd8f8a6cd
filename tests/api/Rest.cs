// Calls what the example does not. The cursor is at the window's top left.
using System;
using System.Linq;

using Nearglow;

static class Rest {
  static void PrintRefusal(Action call) {
    try {
      call();
    } catch (ArgumentException error) {
      Console.WriteLine(error.Message);
    }
  }

  static void Main() {
    using (var solid = new PinnedPoints(new double[] { 0, 0, 0, 1, 2, 2 }, 3))
    using (var searcher = new Searcher()) {
      Hit[] hits = searcher.Nearest(solid.Points, new double[] { 1, 2, 2 }, 5);
      Console.WriteLine(string.Join(" ", hits.Select(hit => $"{hit.Row}:{hit.Distance}")));
      PrintRefusal(() => searcher.Nearest(solid.Points, new[] { 0, 0, double.NaN }));
    }
    using (var line = new PinnedPoints(new float[] { 0, 0, 1, 0, 3, 0 }, 2))
    using (var places = new PinnedPoints(new double[] { 3, 0, 9, 0 }, 2))
    using (var index = new NeighbourIndex(line.Points)) {
      Console.WriteLine(string.Join(" ", index.Query(places.Points, 2, 7).Rows));
      Hits near = index.Within(places.Points, 2);
      Console.WriteLine(string.Join(" ", near.Offsets) + ", " + string.Join(" ", near.Distances));
      try {
        index.Count(places.Points, 1, new System.Threading.CancellationToken(true));
      } catch (OperationCanceledException error) {
        Console.WriteLine(error.Message);
      }
    }
    using (var first = new PinnedPoints(new float[] { -1, 1, 1, -1 }, 2))
    using (var swapped = new PinnedPoints(new float[] { 1, -1, -1, 1 }, 2))
    using (var viewer = new Viewer(first.Points)) {
      PrintRefusal(() => viewer.Color("kind", new double[] { 0, 2 }, "één", "twee"));
      viewer.Color("kind", new double[] { 0, 1 }, "één", "twee");
      while (viewer.Update() && viewer.Hovered() == null) {}
      ulong? before = viewer.Hovered();
      viewer.Update(swapped.Points);
      Console.WriteLine($"{before} then {viewer.Hovered()}");
    }
  }
}
