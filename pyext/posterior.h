/* Forward-backward in plain doubles, for matrices whose sums stay in range; _posterior.pyx has
 * the model. All of a row that depends only on the row above is vectorised. What is left is one
 * multiply-add a cell, and the two passes share that loop so that their latencies overlap. */
#ifndef PX_POSTERIOR_H
#define PX_POSTERIOR_H

#include <stddef.h>

#include "simd.h"

#define PX_LARGEST 1e280 /* Past it a sum may overflow, or its reciprocal lose precision. */
#define PX_SMALLEST 1e-30 /* Below it a probability counts as 0; subnormal floats are slow. */

typedef struct {
    const float *weights;
    ptrdiff_t height, width;
    double extend, adjoin;
    double *ahead, *behind; /* Each (height + 1) x (width + 2), for M with a border of zeros. */
    double *rows;           /* 6 x (width + 2). */
    double *total;
    float *out;
} px_chains;

PX_INLINE void px_posteriors_body(const px_chains *c) {
    const ptrdiff_t height = c->height, width = c->width, stride = width + 2;
    const double extend = c->extend, adjoin = c->adjoin;
    double *PX_RESTRICT chains = c->rows, *PX_RESTRICT back_chains = chains + stride;
    double *PX_RESTRICT base = back_chains + stride, *PX_RESTRICT back_base = base + stride;
    double *PX_RESTRICT carry = back_base + stride, *PX_RESTRICT back_carry = carry + stride;
    for (ptrdiff_t j = 0; j < stride; j++) {
        chains[j] = back_chains[j] = 1;
        c->ahead[j] = c->behind[height * stride + j] = 0;
    }
    for (ptrdiff_t i = 0, k = height - 1; i < height; i++, k--) {
        const float *PX_RESTRICT own = c->weights + i * width, *back_own = c->weights + k * width;
        const double *PX_RESTRICT above = c->ahead + i * stride;
        const double *PX_RESTRICT below = c->behind + (k + 1) * stride;
        double *row = c->ahead + (i + 1) * stride, *back_row = c->behind + k * stride;
        for (ptrdiff_t j = 0; j < width; j++) {
            base[j] = own[j] * (chains[j] + adjoin * above[j] + extend * above[j + 1]);
            carry[j] = own[j] * extend;
        }
        for (ptrdiff_t j = 0; j < width; j++) {
            back_base[j] =
                back_own[j] * (back_chains[j + 2] + adjoin * below[j + 2] + extend * below[j + 1]);
            back_carry[j] = back_own[j] * extend;
        }
        double match = 0, back_match = 0, sum = 0, back_sum = 0;
        row[0] = back_row[width + 1] = 0;
        for (ptrdiff_t j = 0, m = width - 1; j < width; j++, m--) {
            row[j + 1] = match = base[j] + carry[j] * match;
            back_row[m + 1] = back_match = back_base[m] + back_carry[m] * back_match;
            chains[j + 1] += sum += match;
            back_chains[m + 1] += back_sum += back_match;
        }
        /* Written with a negation so that NaN fails too. */
        if (!((*c->total = chains[width]) < PX_LARGEST && back_chains[1] < PX_LARGEST)) {
            *c->total = 0;
            return;
        }
    }
    const double share = 1 / chains[width];
    for (ptrdiff_t i = 0; i < height; i++) {
        const double *PX_RESTRICT ahead = c->ahead + (i + 1) * stride + 1;
        const double *PX_RESTRICT behind = c->behind + i * stride + 1;
        const float *PX_RESTRICT own = c->weights + i * width;
        float *PX_RESTRICT out = c->out + i * width;
        for (ptrdiff_t j = 0; j < width; j++) {
            /* Both passes count the cell's own weight, so it is divided out once. */
            const double both = ahead[j] * share * behind[j];
            const float weight = own[j] > (float)PX_SMALLEST ? own[j] : (float)PX_SMALLEST;
            out[j] = (float)(both > PX_SMALLEST ? both : 0) / weight;
        }
    }
}

/* Leaves *total at 0 where doubles do not suffice. */
PX_DISPATCH(px_posteriors, px_chains)

#endif
