/* nearglow's C interface: the nearest of your own points, and a viewer on them. It is C99, and every later
 * release keeps it.
 *
 * Errors: no exception leaves a call. One that fails changes nothing, and nearglow_message() says why.
 *
 * Memory: a call has finished with its arguments when it returns. Only a viewer keeps a pointer: to the
 * points.
 *
 * Streams: a call reads GPU memory after all the work that is on the points' stream, and waits for its own.
 *
 * Threads: any thread may use a searcher, one at a time. A process has one viewer at most, which belongs to
 * the thread that opened it. That should be the main thread, and the viewer has the use of GLFW to itself.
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

/* Why this thread's last failed call failed, in UTF-8. It lasts until the next one fails. */
const char* nearglow_message(void);

const char* nearglow_version(void);

enum { NEARGLOW_FLOAT32 = 0, NEARGLOW_FLOAT64 = 1 };
enum { NEARGLOW_HOST = 0, NEARGLOW_DEVICE = 1 };

/* Interleaved or separate arrays. A point with a coordinate that is not finite is never found. */
typedef struct nearglow_points {
  const void* x; /* Of row 0. */
  const void* y;
  const void* z; /* NULL in 2D. */
  uint64_t count;
  uint64_t stride; /* In bytes, from one row to the next on every axis. */
  int32_t type;    /* NEARGLOW_FLOAT32 or NEARGLOW_FLOAT64. */
  int32_t memory;  /* NEARGLOW_HOST, which the CPU searches, or NEARGLOW_DEVICE, which its own GPU does. */
  void* stream;    /* The cudaStream_t that writes GPU memory. NULL is the legacy default stream. */
} nearglow_points;

/* Searching. It needs no display. A searcher holds the little that is worth keeping between calls. */

typedef struct nearglow_searcher nearglow_searcher;

typedef struct nearglow_hit {
  uint64_t row;
  double distance;
} nearglow_hit;

nearglow_status nearglow_searcher_create(nearglow_searcher** searcher);
void nearglow_searcher_destroy(nearglow_searcher* searcher); /* NULL is allowed. */

/* Writes the `k` points nearest `place`, which has a number for each axis, or all if there are fewer. The
 * nearest comes first, and of equal ones the lowest row. */
nearglow_status nearglow_nearest(nearglow_searcher* searcher, const nearglow_points* points,
                                 const double* place, uint64_t k, nearglow_hit* hits, uint64_t* found);

/* Viewing. The points must stay valid until the viewer is closed or is given others. */

typedef struct nearglow_viewer nearglow_viewer;

/* Still points must not change, and are faster to draw and search. Live ones may change between calls. */
enum { NEARGLOW_STILL = 0, NEARGLOW_LIVE = 1 };

#define NEARGLOW_NO_ROW UINT64_MAX

/* `title` may be NULL. */
nearglow_status nearglow_viewer_open(const nearglow_points* points, int32_t motion, const char* title,
                                     nearglow_viewer** viewer);
void nearglow_viewer_close(nearglow_viewer* viewer); /* NULL is allowed. */

/* Colours the points by a column called `name`, with a value in host memory for each. NaN is a missing value.
 * If there are labels, each value is the number of one, from 0. */
nearglow_status nearglow_viewer_color(nearglow_viewer* viewer, const char* name, const double* values,
                                      const char* const* labels, uint64_t label_count);

/* Takes the user's input and draws a frame, at the display's rate. With still points and nothing to do, it
 * waits for up to a tenth of a second. `points` is NULL, or says where live ones are now: as many as before,
 * and of the same kind. `is_open` becomes 0 once the user has closed the window. */
nearglow_status nearglow_viewer_update(nearglow_viewer* viewer, const nearglow_points* points,
                                       int32_t* is_open);

/* The row that is lit, or NEARGLOW_NO_ROW. */
nearglow_status nearglow_viewer_hovered(nearglow_viewer* viewer, uint64_t* row);

/* Says how many rows are selected, and writes the first `room` of them in rising order. */
nearglow_status nearglow_viewer_selected(nearglow_viewer* viewer, uint64_t* rows, uint64_t room,
                                         uint64_t* count);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
