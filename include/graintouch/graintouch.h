/* The C interface to the contact search. It follows contacts.hpp. */
#ifndef GRAINTOUCH_H
#define GRAINTOUCH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a call returns. After an error, graintouch_last_error gives the cause. */
enum {
  GRAINTOUCH_OK = 0,
  GRAINTOUCH_BAD_INPUT = 1,
  GRAINTOUCH_OUT_OF_MEMORY = 2,
  GRAINTOUCH_FAILED = 3
};

/* What a search returns beside the pairs. Join them with |. */
enum { GRAINTOUCH_SHIFTS = 1, GRAINTOUCH_OVERLAPS = 2, GRAINTOUCH_SORTED = 4 };

/* It keeps its buffers between searches. Use a finder from one thread at a time. */
typedef struct graintouch_finder graintouch_finder;

typedef struct {
  double origin[3];
  /* The edges a, b and c, one a row. Only the periodic ones are read. */
  double cell[3][3];
  int periodic[3];
} graintouch_box;

/* The arrays belong to the finder, and last until its next search. */
typedef struct {
  size_t count;
  /* Positions i <= j in the input, from 0. */
  const int32_t (*pairs)[2];
  /* Grain i touches grain j moved by so many edges. NULL unless asked for. */
  const int32_t (*shifts)[3];
  /* ri + rj - distance. NULL unless asked for. */
  const double* overlaps;
} graintouch_contacts;

/* A `threads` of 0 takes every core. With a `skin`, the finder keeps the pairs within that distance
 * of touching, and searches again by itself when a change could hide one. */
int graintouch_finder_create(int threads, double skin, graintouch_finder** finder);

/* NULL is allowed. */
void graintouch_finder_destroy(graintouch_finder* finder);

/* Finds every pair closer than ri + rj + gap. `centers` holds x, y and z of each grain in turn. A
 * `box` of NULL is open. An error leaves `contacts` empty and the finder usable. */
int graintouch_find(graintouch_finder* finder, size_t count, const double* centers,
                    const double* radii, const graintouch_box* box, double gap, int outputs,
                    graintouch_contacts* contacts);

/* The same for separate arrays, or for an array of structs. The strides count the doubles from one
 * grain to the next. A `radius_stride` of 0 repeats one radius. */
int graintouch_find_strided(graintouch_finder* finder, size_t count, const double* x,
                            const double* y, const double* z, ptrdiff_t center_stride,
                            const double* radii, ptrdiff_t radius_stride, const graintouch_box* box,
                            double gap, int outputs, graintouch_contacts* contacts);

/* The message of this thread's last error. It lasts until the next one. */
const char* graintouch_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
