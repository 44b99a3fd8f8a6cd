/* Finds the point on a ring nearest to (0, 3). With any argument, it then shows the ring rotating. */
#include <math.h>
#include <nearglow.h>
#include <stdio.h>
#include <stdlib.h>

static void check(nearglow_status status) {
  if (status == NEARGLOW_OK) return;
  fprintf(stderr, "%s\n", nearglow_message());
  exit(1);
}

static void place_ring(float ring[360][2], double turned) {
  for (int row = 0; row < 360; ++row) {
    ring[row][0] = (float)cos(row * acos(-1) / 180 + turned);
    ring[row][1] = (float)sin(row * acos(-1) / 180 + turned);
  }
}

int main(int argc, char** argv) {
  (void)argv;
  float ring[360][2];
  place_ring(ring, 0);
  const nearglow_points points = {.x = &ring[0][0], .y = &ring[0][1], .count = 360, .stride = sizeof ring[0]};

  nearglow_searcher* searcher = NULL;
  nearglow_hit hit;
  uint64_t count = 0;
  check(nearglow_searcher_create(&searcher));
  check(nearglow_nearest(searcher, &points, (double[]){0, 3}, 1, &hit, &count));
  nearglow_searcher_destroy(searcher);
  printf("row %d at distance %g\n", (int)hit.row, hit.distance);
  if (argc < 2) return 0;

  nearglow_viewer* viewer = NULL;
  check(nearglow_viewer_open(&points, NEARGLOW_LIVE, "ring", &viewer));
  for (int32_t frame = 0, is_open = 1; is_open; ++frame) {
    place_ring(ring, frame * 0.002);
    check(nearglow_viewer_update(viewer, NULL, &is_open));
  }
  check(nearglow_viewer_selected(viewer, NULL, 0, &count));
  nearglow_viewer_close(viewer);
  printf("%d selected\n", (int)count);
  return 0;
}
