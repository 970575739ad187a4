#include <stdio.h>

#include <graintouch/graintouch.h>

int main() {
  const double centers[3][3] = {{0.5, 0, 0}, {2, 0, 0}, {9.25, 0, 0}};
  const double radii[3] = {1, 0.75, 0.5};
  const graintouch_box box = {.cell = {{10, 0, 0}}, .periodic = {1, 0, 0}};

  graintouch_finder* finder;
  graintouch_contacts found;
  if (graintouch_finder_create(0, 0, &finder) != GRAINTOUCH_OK ||
      graintouch_find(finder, 3, centers[0], radii, &box, 0,
                      GRAINTOUCH_SHIFTS | GRAINTOUCH_OVERLAPS | GRAINTOUCH_SORTED,
                      &found) != GRAINTOUCH_OK) {
    fprintf(stderr, "%s\n", graintouch_last_error());
    graintouch_finder_destroy(finder);
    return 1;
  }
  for (size_t k = 0; k < found.count; ++k) {
    printf("%d touches %d, shift %d, overlap %.2f\n", found.pairs[k][0], found.pairs[k][1],
           found.shifts[k][0], found.overlaps[k]);
  }
  graintouch_finder_destroy(finder);
  return 0;
}
