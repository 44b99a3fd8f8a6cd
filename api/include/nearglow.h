/* nearglow's C interface: nearest-neighbour search and a viewer for your own arrays of points. It is C99,
 * and later releases stay backward compatible.
 *
 * Errors: no exception escapes a call. A failed call changes nothing, and nearglow_message() says why.
 *
 * Memory: no call keeps a pointer to its arguments, except that a viewer keeps those to its points and
 * live colours.
 *
 * Streams: calls are synchronous. They read GPU memory after all work already queued on the points' stream.
 *
 * Threads: any thread may use a searcher, one at a time. A process has one viewer at most, which belongs to
 * the thread that opened it. That should be the main thread, and nothing else may use GLFW meanwhile. Other
 * threads may read its hover, selection, pause and camera, or close it. A closed viewer may still be passed
 * to any call, and an update then sets `is_open` to 0.
 *
 * Contexts: GPU memory is read in the CUDA context that it belongs to, whichever is current. A searcher may
 * outlive the contexts that it has been used with.
 */
#ifndef NEARGLOW_H
#define NEARGLOW_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C. */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t nearglow_status;
enum { NEARGLOW_OK = 0, NEARGLOW_BAD_ARGUMENT = 1, NEARGLOW_OUT_OF_MEMORY = 2, NEARGLOW_FAILED = 3 };
enum { NEARGLOW_STOPPED = 4 };

/* This thread's last error message, in UTF-8. Valid until another call fails on this thread. */
const char* nearglow_message(void);

const char* nearglow_version(void);

enum { NEARGLOW_FLOAT32 = 0, NEARGLOW_FLOAT64 = 1 };
enum { NEARGLOW_HOST = 0, NEARGLOW_DEVICE = 1 };

/* Interleaved or separate arrays. A point with a coordinate that is not finite is never found. */
typedef struct nearglow_points {
  const void* x; /* x, y and z point to the coordinates of row 0. */
  const void* y;
  const void* z; /* NULL in 2D. */
  uint64_t count;
  uint64_t stride; /* In bytes, from one row to the next on every axis. */
  int32_t type;    /* NEARGLOW_FLOAT32 or NEARGLOW_FLOAT64. */
  int32_t memory;  /* NEARGLOW_HOST (searched by the CPU) or NEARGLOW_DEVICE (by the GPU that holds it). */
  void* stream;    /* The cudaStream_t that writes the points. NULL is the legacy default stream. */
} nearglow_points;

/* Searching. It needs no display. A searcher caches per-context resources between calls, but no points. */

typedef struct nearglow_searcher nearglow_searcher;

typedef struct nearglow_hit {
  uint64_t row;
  double distance;
} nearglow_hit;

nearglow_status nearglow_searcher_create(nearglow_searcher** searcher);
void nearglow_searcher_destroy(nearglow_searcher* searcher); /* NULL is allowed. */

/* Writes the `k` points nearest `place` (one coordinate per axis) to `hits`, or all if there are fewer, and
 * their number to `found`. The nearest comes first, and ties go to the lowest row. */
nearglow_status nearglow_nearest(nearglow_searcher* searcher, const nearglow_points* points,
                                 const double* place, uint64_t k, nearglow_hit* hits, uint64_t* found);

/* Searching from many places at once. An index is a sorted copy of up to 2^32 - 65 points, on the CPU or the
 * GPU where they lie, and any threads may search it at once. An index of no points is on the CPU.
 *
 * `places` have the points' dimensions and either type. They lie in host memory or in the index's CUDA
 * context, and the arrays of answers and offsets lie where the places do. A place that is not finite has no
 * neighbours. Hits come nearest first, and ties go to the lowest row.
 *
 * `stop` may be NULL. If another thread or a signal handler sets it to 1, the call soon returns
 * NEARGLOW_STOPPED. A search that fails or stops may have written some of its answers. */

typedef struct nearglow_index nearglow_index;

nearglow_status nearglow_index_create(const nearglow_points* points, const volatile int32_t* stop,
                                      nearglow_index** index);
void nearglow_index_destroy(nearglow_index* index); /* NULL is allowed. */

/* Writes `k` hits for each place: its nearest points among those nearer than `below`, which may be INFINITY.
 * A missing hit has an infinite distance, and the points' count as its row. */
nearglow_status nearglow_index_query(nearglow_index* index, const nearglow_points* places, uint64_t k,
                                     double below, double* distances, uint64_t* rows,
                                     const volatile int32_t* stop);

/* Writes for each place how many points are no farther from it than `radius`. */
nearglow_status nearglow_index_count(nearglow_index* index, const nearglow_points* places, double radius,
                                     uint64_t* counts, const volatile int32_t* stop);

/* Writes those points, for place i from offsets[i] up to offsets[i + 1]. The offsets must be 0 and then the
 * running sums of those counts. */
nearglow_status nearglow_index_within(nearglow_index* index, const nearglow_points* places, double radius,
                                      const uint64_t* offsets, double* distances, uint64_t* rows,
                                      const volatile int32_t* stop);

/* Viewing. The points must stay valid until the viewer is closed or is given new ones. */

typedef struct nearglow_viewer nearglow_viewer;

/* Still points must not change, and are faster to draw and search. Live ones may change between calls. */
enum { NEARGLOW_STILL = 0, NEARGLOW_LIVE = 1 };

#define NEARGLOW_NO_ROW UINT64_MAX

/* `title` may be NULL. */
nearglow_status nearglow_viewer_open(const nearglow_points* points, int32_t motion, const char* title,
                                     nearglow_viewer** viewer);
void nearglow_viewer_close(nearglow_viewer* viewer); /* NULL is allowed. */

/* Colours the points by a column called `name`, with one value per point in host memory. NaN means missing.
 * If there are labels, each value is a 0-based index into `labels`. */
nearglow_status nearglow_viewer_color(nearglow_viewer* viewer, const char* name, const double* values,
                                      const char* const* labels, uint64_t label_count);

/* Colours live points by numbers that may change with them. From the next update on, each update reads one
 * for each of its points, in place: they lie in the same memory as the points, `stride` bytes apart, and the
 * same stream writes them. `type` is NEARGLOW_FLOAT32 or NEARGLOW_FLOAT64. `low` and `high` are the ends of
 * the colour map; if they are equal, each update takes them from a sample. NULL `values` end the colouring.
 */
nearglow_status nearglow_viewer_live_color(nearglow_viewer* viewer, const char* name, const void* values,
                                           uint64_t stride, int32_t type, double low, double high);

/* Handles input and draws a frame, at the display's refresh rate. When idle with still points, it waits up to
 * 0.1 s for input. `points` is NULL, or gives new live points, of any count but with the same dimensions and
 * device. Rows keep their selection and their copied colour values. `is_open` becomes 0 once the user has
 * closed the window. */
nearglow_status nearglow_viewer_update(nearglow_viewer* viewer, const nearglow_points* points,
                                       int32_t* is_open);

/* The highlighted row (the point nearest the cursor), or NEARGLOW_NO_ROW. */
nearglow_status nearglow_viewer_hovered(nearglow_viewer* viewer, uint64_t* row);

/* Whether the user has asked for a pause, with Space. Go on updating meanwhile. */
nearglow_status nearglow_viewer_paused(nearglow_viewer* viewer, int32_t* is_paused);

/* Sets `count` to the number of selected rows, and writes the first `room` of them in ascending order. */
nearglow_status nearglow_viewer_selected(nearglow_viewer* viewer, uint64_t* rows, uint64_t room,
                                         uint64_t* count);

/* Replaces the selection. The rows may come in any order. */
nearglow_status nearglow_viewer_select(nearglow_viewer* viewer, const uint64_t* rows, uint64_t count);

/* A camera is six numbers. In 3D: the pivot's x, y and z, the distance from it, and the yaw and the pitch in
 * degrees. In 2D: the lowest x and y in view, the highest x and y, and two that are not used.
 *
 * The view follows live points that grow out of it, until the user or the caller moves it. Setting a NULL
 * camera fits the points, and follows them again. */
nearglow_status nearglow_viewer_camera(nearglow_viewer* viewer, double* camera);
nearglow_status nearglow_viewer_set_camera(nearglow_viewer* viewer, const double* camera);

/* Saves the picture, without the panel, to a file whose name ends in .png. It fails once the viewer is
 * closed. */
nearglow_status nearglow_viewer_screenshot(nearglow_viewer* viewer, const char* path);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
