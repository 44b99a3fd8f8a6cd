// nearglow for C#. Add this file to a project, and put libnearglow where the system finds it. The rules for
// memory, streams and threads are those of nearglow.h.
using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Nearglow {

public enum NumberType { Float32, Float64 }

public enum MemoryKind { Host, Device }

/// <summary>An array of points. For GPU memory, take the pointers and the stream from your CUDA binding.</summary>
[StructLayout(LayoutKind.Sequential)]
public struct Points {
  /// <summary>The addresses of row 0's coordinates. Z is IntPtr.Zero in 2D.</summary>
  public IntPtr X, Y, Z;
  public ulong Count;
  /// <summary>In bytes, from one row to the next on every axis.</summary>
  public ulong Stride;
  public NumberType Type;
  public MemoryKind Memory;
  public IntPtr Stream;

  /// <summary>Describes tightly packed coordinates: xyxy... in 2D, or xyzxyz... in 3D.</summary>
  public static Points Interleaved(IntPtr data, long count, int dimensions, NumberType type, MemoryKind memory,
                                   IntPtr stream = default(IntPtr)) {
    if (dimensions != 2 && dimensions != 3) throw new ArgumentException("dimensions must be 2 or 3");
    int size = type == NumberType.Float32 ? sizeof(float) : sizeof(double);
    return new Points { X = data, Y = data + size, Z = dimensions == 3 ? data + 2 * size : IntPtr.Zero,
                        Count = checked((ulong)count), Stride = (ulong)(dimensions * size), Type = type,
                        Memory = memory, Stream = stream };
  }
}

/// <summary>Pins a managed array of interleaved coordinates until this object is disposed.</summary>
public sealed class PinnedPoints : IDisposable {
  GCHandle pin;

  public PinnedPoints(float[] coordinates, int dimensions) : this(coordinates, dimensions, NumberType.Float32) {}
  public PinnedPoints(double[] coordinates, int dimensions) : this(coordinates, dimensions, NumberType.Float64) {}

  PinnedPoints(Array coordinates, int dimensions, NumberType type) {
    if ((dimensions != 2 && dimensions != 3) || coordinates.LongLength % dimensions != 0) {
      throw new ArgumentException("dimensions must be 2 or 3, and the array's length a multiple of it");
    }
    pin = GCHandle.Alloc(coordinates, GCHandleType.Pinned);
    Points = Points.Interleaved(pin.AddrOfPinnedObject(), coordinates.LongLength / dimensions, dimensions, type,
                                MemoryKind.Host);
  }

  public Points Points { get; }

  public void Dispose() {
    if (pin.IsAllocated) pin.Free();
  }
}

[StructLayout(LayoutKind.Sequential)]
public struct Hit {
  public ulong Row;
  public double Distance;
}

/// <summary>A failure not caused by a bad argument, such as having no display.</summary>
public sealed class NearglowException : Exception {
  public NearglowException(string message) : base(message) {}
}

/// <summary>Searches points in place, on the CPU or their GPU. One thread at a time may use it.</summary>
public sealed class Searcher : SafeHandle {
  public Searcher() : base(IntPtr.Zero, true) {
    Native.Check(Native.nearglow_searcher_create(out handle));
  }

  public override bool IsInvalid => handle == IntPtr.Zero;

  /// <summary>The k points nearest a place, or all if there are fewer: nearest first, ties by lowest row.</summary>
  public Hit[] Nearest(Points points, double[] place, int k = 1) {
    int dimensions = points.Z == IntPtr.Zero ? 2 : 3;
    if (place.Length != dimensions) throw new ArgumentException($"the place must be {dimensions} numbers");
    if (k < 1) throw new ArgumentException("k must be 1 or more");
    var hits = new Hit[Math.Max(Math.Min((ulong)k, points.Count), 1)];
    ulong found;
    Native.Check(Native.nearglow_nearest(this, ref points, place, (ulong)hits.Length, hits, out found));
    Array.Resize(ref hits, (int)found);
    return hits;
  }

  protected override bool ReleaseHandle() {
    Native.nearglow_searcher_destroy(handle);
    return true;
  }
}

/// <summary>Hits for many places. Those of place i are from Offsets[i] up to Offsets[i + 1].</summary>
public sealed class Hits {
  public ulong[] Offsets;
  public ulong[] Rows;
  public double[] Distances;
}

/// <summary>A sorted copy of points, on the CPU or their GPU, for searches from many places at once. Any threads
/// may search it. Methods that return arrays take places in host memory, and the others write to addresses in
/// the memory of their places.</summary>
public sealed class NeighbourIndex : SafeHandle {
  public NeighbourIndex(Points points, CancellationToken cancel = default(CancellationToken))
      : base(IntPtr.Zero, true) {
    Call(cancel, stop => Native.nearglow_index_create(ref points, stop, out handle));
  }

  public override bool IsInvalid => handle == IntPtr.Zero;

  /// <summary>Each place's k nearest points among those nearer than `below`. A missing hit has an infinite
  /// distance, and the points' count as its row.</summary>
  public Hits Query(Points places, int k = 1, double below = double.PositiveInfinity,
                    CancellationToken cancel = default(CancellationToken)) {
    if (k < 1) throw new ArgumentException("k must be 1 or more");
    Hits hits = RoomFor(Enumerable.Repeat((ulong)k, CountOnHost(places)).ToArray());
    Pin(at => Query(places, k, below, at[0], at[1], cancel), hits.Distances, hits.Rows);
    return hits;
  }

  public void Query(Points places, int k, double below, IntPtr distances, IntPtr rows,
                    CancellationToken cancel = default(CancellationToken)) {
    Call(cancel, stop => Native.nearglow_index_query(this, ref places, (ulong)Math.Max(k, 0), below, distances, rows,
                                                     stop));
  }

  /// <summary>How many points are no farther than `radius` from each place.</summary>
  public ulong[] Count(Points places, double radius, CancellationToken cancel = default(CancellationToken)) {
    var counts = new ulong[CountOnHost(places)];
    Pin(at => Count(places, radius, at[0], cancel), counts);
    return counts;
  }

  public void Count(Points places, double radius, IntPtr counts,
                    CancellationToken cancel = default(CancellationToken)) {
    Call(cancel, stop => Native.nearglow_index_count(this, ref places, radius, counts, stop));
  }

  /// <summary>Those points, nearest first.</summary>
  public Hits Within(Points places, double radius, CancellationToken cancel = default(CancellationToken)) {
    Hits hits = RoomFor(Count(places, radius, cancel));
    if (hits.Rows.LongLength == 0) return hits;
    Pin(at => Within(places, radius, at[0], at[1], at[2], cancel), hits.Offsets, hits.Distances, hits.Rows);
    return hits;
  }

  public void Within(Points places, double radius, IntPtr offsets, IntPtr distances, IntPtr rows,
                     CancellationToken cancel = default(CancellationToken)) {
    Call(cancel, stop => Native.nearglow_index_within(this, ref places, radius, offsets, distances, rows, stop));
  }

  protected override bool ReleaseHandle() {
    Native.nearglow_index_destroy(handle);
    return true;
  }

  static int CountOnHost(Points places) {
    if (places.Memory != MemoryKind.Host) throw new ArgumentException("the places must be in host memory");
    return checked((int)places.Count);
  }

  static Hits RoomFor(ulong[] counts) {
    var offsets = new ulong[counts.Length + 1];
    for (int i = 0; i < counts.Length; ++i) offsets[i + 1] = offsets[i] + counts[i];
    return new Hits { Offsets = offsets, Rows = new ulong[offsets.Last()], Distances = new double[offsets.Last()] };
  }

  static void Pin(Action<IntPtr[]> use, params Array[] arrays) {
    GCHandle[] pins = arrays.Select(array => GCHandle.Alloc(array, GCHandleType.Pinned)).ToArray();
    try {
      use(pins.Select(pin => pin.AddrOfPinnedObject()).ToArray());
    } finally {
      Array.ForEach(pins, pin => pin.Free());
    }
  }

  static void Call(CancellationToken cancel, Func<IntPtr, int> call) {
    var stop = new int[1];
    using (cancel.Register(() => Volatile.Write(ref stop[0], 1))) {
      Pin(at => Native.Check(call(at[0])), stop);
    }
  }
}

/// <summary>A window on points. Update it only on the thread that opened it. Any thread may dispose of it.</summary>
public sealed class Viewer : IDisposable {
  readonly IntPtr handle;
  ulong count;

  /// <summary>If live is false the points must not change, and they draw faster.</summary>
  public Viewer(Points points, string title = "points", bool live = true) {
    Native.Check(Native.nearglow_viewer_open(ref points, live ? 1 : 0, Native.Utf8(title), out handle));
    count = points.Count;
  }

  /// <summary>Colours by one value per point. If there are labels, each value is an index into them.</summary>
  public void Color(string name, double[] values, params string[] labels) {
    if ((ulong)values.LongLength != count) throw new ArgumentException($"there must be {count} values");
    GCHandle[] pins = labels.Select(label => GCHandle.Alloc(Native.Utf8(label), GCHandleType.Pinned)).ToArray();
    try {
      IntPtr[] texts = pins.Select(pin => pin.AddrOfPinnedObject()).ToArray();
      Native.Check(Native.nearglow_viewer_color(handle, Native.Utf8(name), values, texts, (ulong)texts.Length));
    } finally {
      Array.ForEach(pins, pin => pin.Free());
    }
  }

  /// <summary>Colours live points by numbers that each update reads in place, in the same memory as the points. If
  /// low equals high, the range comes from a sample. IntPtr.Zero ends the colouring. A stride of 0 means no gaps.</summary>
  public void LiveColor(string name, IntPtr values, NumberType type, double low = 0, double high = 0, ulong stride = 0) {
    if (stride == 0) stride = type == NumberType.Float32 ? 4UL : 8UL;
    Native.Check(Native.nearglow_viewer_live_color(handle, Native.Utf8(name), values, stride, type, low, high));
  }

  /// <summary>Handles input and draws a frame. Returns false once the user has closed the window.</summary>
  public bool Update() => Step(null);

  /// <summary>Like Update(), for live points that have a new address or count.</summary>
  public bool Update(Points points) => Step(new[] { points });

  /// <summary>The highlighted row (the point nearest the cursor), or null.</summary>
  public ulong? Hovered() {
    ulong row;
    Native.Check(Native.nearglow_viewer_hovered(handle, out row));
    return row == ulong.MaxValue ? (ulong?)null : row;
  }

  public ulong[] Selected() {
    ulong selected;
    Native.Check(Native.nearglow_viewer_selected(handle, null, 0, out selected));
    var rows = new ulong[selected];
    Native.Check(Native.nearglow_viewer_selected(handle, rows, selected, out selected));
    return rows;
  }

  public void Select(params ulong[] rows) {
    Native.Check(Native.nearglow_viewer_select(handle, rows, (ulong)rows.LongLength));
  }

  /// <summary>Whether the user has asked for a pause, with Space. Go on updating meanwhile.</summary>
  public bool Paused {
    get {
      int isPaused;
      Native.Check(Native.nearglow_viewer_paused(handle, out isPaused));
      return isPaused != 0;
    }
  }

  /// <summary>Six numbers, as nearglow.h describes them. Setting null fits the points, and follows them again.</summary>
  public double[] Camera {
    get {
      var camera = new double[6];
      Native.Check(Native.nearglow_viewer_camera(handle, camera));
      return camera;
    }
    set {
      if (value != null && value.Length != 6) throw new ArgumentException("a camera must be 6 numbers");
      Native.Check(Native.nearglow_viewer_set_camera(handle, value));
    }
  }

  /// <summary>Saves the picture, without the panel, as a PNG file.</summary>
  public void Screenshot(string path) => Native.Check(Native.nearglow_viewer_screenshot(handle, Native.Utf8(path)));

  public void Dispose() => Native.nearglow_viewer_close(handle);

  bool Step(Points[] points) {
    int isOpen;
    Native.Check(Native.nearglow_viewer_update(handle, points, out isOpen));
    if (points != null) count = points[0].Count;
    return isOpen != 0;
  }
}

static class Native {
  const string Library = "nearglow";

  public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + '\0');

  public static void Check(int status) {
    if (status == 0) return;
    IntPtr text = nearglow_message();
    byte[] bytes = Enumerable.Range(0, int.MaxValue).Select(i => Marshal.ReadByte(text, i))
                             .TakeWhile(sign => sign != 0).ToArray();
    string message = Encoding.UTF8.GetString(bytes);
    if (status == 1) throw new ArgumentException(message);
    if (status == 2) throw new OutOfMemoryException(message);
    if (status == 4) throw new OperationCanceledException(message);
    throw new NearglowException(message);
  }

  [DllImport(Library)] static extern IntPtr nearglow_message();
  [DllImport(Library)] public static extern int nearglow_searcher_create(out IntPtr searcher);
  [DllImport(Library)] public static extern void nearglow_searcher_destroy(IntPtr searcher);
  [DllImport(Library)] public static extern int nearglow_nearest(Searcher searcher, ref Points points, double[] place,
                                                                 ulong k, [Out] Hit[] hits, out ulong found);
  [DllImport(Library)] public static extern int nearglow_index_create(ref Points points, IntPtr stop, out IntPtr index);
  [DllImport(Library)] public static extern void nearglow_index_destroy(IntPtr index);
  [DllImport(Library)] public static extern int nearglow_index_query(
      NeighbourIndex index, ref Points places, ulong k, double below, IntPtr distances, IntPtr rows, IntPtr stop);
  [DllImport(Library)] public static extern int nearglow_index_count(
      NeighbourIndex index, ref Points places, double radius, IntPtr counts, IntPtr stop);
  [DllImport(Library)] public static extern int nearglow_index_within(
      NeighbourIndex index, ref Points places, double radius, IntPtr offsets, IntPtr distances, IntPtr rows, IntPtr stop);
  [DllImport(Library)] public static extern int nearglow_viewer_open(ref Points points, int motion, byte[] title,
                                                                     out IntPtr viewer);
  [DllImport(Library)] public static extern void nearglow_viewer_close(IntPtr viewer);
  [DllImport(Library)] public static extern int nearglow_viewer_color(IntPtr viewer, byte[] name, double[] values,
                                                                      IntPtr[] labels, ulong labelCount);
  [DllImport(Library)] public static extern int nearglow_viewer_update(IntPtr viewer, Points[] points, out int isOpen);
  [DllImport(Library)] public static extern int nearglow_viewer_hovered(IntPtr viewer, out ulong row);
  [DllImport(Library)] public static extern int nearglow_viewer_selected(IntPtr viewer, [Out] ulong[] rows, ulong room,
                                                                         out ulong count);
  [DllImport(Library)] public static extern int nearglow_viewer_live_color(
      IntPtr viewer, byte[] name, IntPtr values, ulong stride, NumberType type, double low, double high);
  [DllImport(Library)] public static extern int nearglow_viewer_paused(IntPtr viewer, out int isPaused);
  [DllImport(Library)] public static extern int nearglow_viewer_select(IntPtr viewer, ulong[] rows, ulong count);
  [DllImport(Library)] public static extern int nearglow_viewer_camera(IntPtr viewer, [Out] double[] camera);
  [DllImport(Library)] public static extern int nearglow_viewer_set_camera(IntPtr viewer, double[] camera);
  [DllImport(Library)] public static extern int nearglow_viewer_screenshot(IntPtr viewer, byte[] path);
}

}
