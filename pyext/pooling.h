/* Sums of the rows of an int8 table, each times its weight. */
#ifndef PX_POOLING_H
#define PX_POOLING_H

#include <stddef.h>
#include <stdint.h>

#include "simd.h"

typedef struct {
    const int8_t *table;
    const float *weights;
    const int32_t *rows;
    ptrdiff_t count, width;
    float *sum; /* Added to. */
} px_rows;

PX_INLINE void px_add_rows_body(const px_rows *r) {
    float *PX_RESTRICT sum = r->sum;
    const ptrdiff_t width = r->width;
    for (ptrdiff_t k = 0; k < r->count; k++) /* Most rows are far from the processor. */
        for (ptrdiff_t d = 0; d < width; d += 64) px_prefetch(r->table + r->rows[k] * width + d);
    for (ptrdiff_t k = 0; k < r->count; k++) {
        const int8_t *PX_RESTRICT row = r->table + r->rows[k] * width;
        const float weight = r->weights[r->rows[k]];
        for (ptrdiff_t d = 0; d < width; d++) sum[d] += weight * row[d];
    }
}

PX_DISPATCH(px_add_rows, px_rows)

#endif
