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

  static void Simulate(Viewer viewer) {
    using (var more = new PinnedPoints(new float[] { 1, -1, 0, 0, -1, 1 }, 2))
    using (var speeds = new PinnedPoints(new double[] { 0, 9, 0.5, 9, 1, 9 }, 2)) {
      viewer.Select(1);
      PrintRefusal(() => viewer.Select(2));
      PrintRefusal(() => viewer.LiveColor("speed", speeds.Points.X, NumberType.Float64, 1, 0));
      viewer.LiveColor("speed", speeds.Points.X, NumberType.Float64, 0, 1, speeds.Points.Stride);
      viewer.Update(more.Points);
      Console.WriteLine($"{viewer.Hovered()} of three, {viewer.Selected().Single()} selected, {viewer.Paused}");
      viewer.Select();
      viewer.Camera = new double[] { 10, 10, 30, 20, 0, 0 };
      Console.WriteLine(Math.Round(viewer.Camera[0] + viewer.Camera[2]));
      viewer.Camera = null;
      viewer.Screenshot("before.png");
      System.Runtime.InteropServices.Marshal.WriteInt64(speeds.Points.X, BitConverter.DoubleToInt64Bits(0.9));
      viewer.Update();
      viewer.Screenshot("after.png");
      viewer.LiveColor("", IntPtr.Zero, NumberType.Float64);
      viewer.Update();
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
      Simulate(viewer);
    }
  }
}
