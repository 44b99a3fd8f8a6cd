// Uses every public C# name of release 0.1. Never edit this file: see conftest.py.
using System;
using System.Linq;

using Nearglow;

static class Program {
  static void Check(bool holds, string what) {
    if (!holds) throw new Exception(what);
  }

  static void Throws<T>(Action call) where T : Exception {
    try {
      call();
    } catch (T) {
      return;
    }
    throw new Exception($"no {typeof(T)}");
  }

  static void Search() {
    using (var solid = new PinnedPoints(coordinates: new double[] { 0, 0, 0, 1, 2, 2 }, dimensions: 3))
    using (var searcher = new Searcher()) {
      Points pinned = solid.Points;
      var byField = new Points { X = pinned.X, Y = pinned.Y, Z = pinned.Z, Count = 2UL, Stride = 24UL,
                                 Type = NumberType.Float64, Memory = MemoryKind.Host, Stream = IntPtr.Zero };
      Hit[] hits = searcher.Nearest(points: byField, place: new double[] { 1, 2, 2 }, k: 5);
      Check(hits.SequenceEqual(new[] { new Hit { Row = 1UL }, new Hit { Row = 0UL, Distance = 3.0 } }), "hits");
      Points interleaved = Points.Interleaved(pinned.X, 2, 3, NumberType.Float64, MemoryKind.Host);
      Check(searcher.Nearest(interleaved, new double[3]).Single().Row == 0 && !searcher.IsInvalid, "nearest");
      Points device = Points.Interleaved(data: pinned.X, count: 2L, dimensions: 2, type: NumberType.Float32,
                                         memory: MemoryKind.Device, stream: (IntPtr)1);
      Check(device.Stride == 8 && device.Z == IntPtr.Zero && device.Stream == (IntPtr)1, "device points");
      Throws<ArgumentException>(() => searcher.Nearest(pinned, new double[2]));
      Throws<NearglowException>(() => new Viewer(pinned));  // No display.
      Check(new NearglowException(message: "why").Message == "why", "message");
    }
  }

  static void View() {
    using (var first = new PinnedPoints(new[] { 0, 0, float.NaN, float.NaN }, 2))
    using (var second = new PinnedPoints(new[] { float.NaN, float.NaN, 1, 1 }, 2))
    using (var both = new PinnedPoints(new float[] { 0, 0, 1, 1 }, 2))
    using (var viewer = new Viewer(points: first.Points, title: "moving", live: true)) {
      viewer.Color(name: "size", values: new[] { 0.5, 2 });
      viewer.Color("kind", new double[] { 1, 0 }, "één", "twee");
      Check(viewer.Update() && viewer.Hovered() == null, "nothing is lit at first");
      Console.WriteLine("moving");
      while (viewer.Hovered() != 0UL) viewer.Update();
      while (viewer.Hovered() != 1UL) viewer.Update(points: second.Points);
      viewer.Update(both.Points);
      Console.WriteLine("moving select_all quit");
      while (viewer.Update()) {}
      Check(viewer.Selected().SequenceEqual(new ulong[] { 0, 1 }), "selection");
    }
  }

  static void Main(string[] arguments) {
    if (arguments[0] == "view") View(); else Search();
  }
}
