/* Calls every function of release 0.1, through its own header. Never edit this file: see conftest.py. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nearglow.h"

#define CHECK(holds) check(holds, __LINE__)
#define CALL(call) CHECK((call) == NEARGLOW_OK)

static void check(int holds, int line) {
  if (holds) return;
  fprintf(stderr, "program.c:%d failed. The last message: %s\n", line, nearglow_message());
  exit(1);
}

static nearglow_points two_points(const float* xy) {
  return (nearglow_points){xy, xy + 1, NULL, 2, 2 * sizeof(float), NEARGLOW_FLOAT32, NEARGLOW_HOST, NULL};
}

static void search(void) {
  const double x[] = {0, 1, NAN}, y[] = {0, 2, 0}, z[] = {0, 2, 0}, place[] = {1, 2, 2};
  const nearglow_points solid = {x, y, z, 3, sizeof(double), NEARGLOW_FLOAT64, NEARGLOW_HOST, NULL};
  const float xy[] = {4, 6, -2, -2};
  const nearglow_points tied = two_points(xy);
  nearglow_searcher* searcher = NULL;
  nearglow_hit hits[3];
  uint64_t found = 0;
  CHECK(strchr(nearglow_version(), '.') != NULL);
  CALL(nearglow_searcher_create(&searcher));
  CALL(nearglow_nearest(searcher, &solid, place, 3, hits, &found));
  CHECK(found == 2 && hits[0].row == 1 && hits[0].distance == 0 && hits[1].row == 0 && hits[1].distance == 3);
  CALL(nearglow_nearest(searcher, &tied, place, 1, hits, &found));
  CHECK(found == 1 && hits[0].row == 0 && hits[0].distance == 5);
  CHECK(nearglow_nearest(searcher, NULL, place, 1, hits, &found) == NEARGLOW_BAD_ARGUMENT);
  CHECK(strlen(nearglow_message()) > 0);
  nearglow_searcher_destroy(searcher);
  nearglow_searcher_destroy(NULL);

  nearglow_viewer* viewer = NULL;
  CHECK(nearglow_viewer_open(&tied, NEARGLOW_STILL, NULL, &viewer) == NEARGLOW_FAILED); /* No display. */
  nearglow_viewer_close(NULL);
}

static void update_until_lit(nearglow_viewer* viewer, const nearglow_points* points, uint64_t wanted) {
  int32_t is_open = 0;
  for (uint64_t row = NEARGLOW_NO_ROW - 1; row != wanted;) {
    CALL(nearglow_viewer_update(viewer, points, &is_open));
    CHECK(is_open);
    CALL(nearglow_viewer_hovered(viewer, &row));
  }
}

static void view(void) {
  const float first_xy[] = {0, 0, NAN, NAN}, second_xy[] = {NAN, NAN, 1, 1}, both_xy[] = {0, 0, 1, 1};
  const nearglow_points first = two_points(first_xy), second = two_points(second_xy);
  const nearglow_points both = two_points(both_xy);
  nearglow_viewer* viewer = NULL;
  CALL(nearglow_viewer_open(&first, NEARGLOW_LIVE, "moving", &viewer));
  CALL(nearglow_viewer_color(viewer, "size", (const double[]){0.5, NAN}, NULL, 0));
  CALL(nearglow_viewer_color(viewer, "kind", (const double[]){1, 0}, (const char*[]){"één", "twee"}, 2));
  update_until_lit(viewer, NULL, NEARGLOW_NO_ROW);
  puts("moving");
  update_until_lit(viewer, NULL, 0);
  update_until_lit(viewer, &second, 1);

  int32_t is_open = 0;
  uint64_t rows[] = {9, 9}, count = 0;
  CALL(nearglow_viewer_update(viewer, &both, &is_open));
  puts("moving select_all quit");
  while (is_open)
    CALL(nearglow_viewer_update(viewer, NULL, &is_open));
  CALL(nearglow_viewer_selected(viewer, rows, 1, &count));
  CHECK(count == 2 && rows[0] == 0 && rows[1] == 9);
  nearglow_viewer_close(viewer);
}

int main(int argc, char** argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
  (argc > 1 && strcmp(argv[1], "view") == 0 ? view : search)();
  return 0;
}
