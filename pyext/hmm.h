/* Forward-backward for the HMM of word alignment, in one direction.
 *
 * Words are emitted one a step from positions 1 to n of the other sentence. The chain starts
 * at position 0 and ends with a jump to n + 1. With probability `stay` a word comes from no
 * position, and the chain stays where it is. A jump of d weighs jumps[PX_REACH + d] up to
 * PX_REACH and jumps[PX_JUMPS], which is no larger, beyond; so a step is linear in n.
 *
 * Rows are `width` floats: n + 1, rounded up to a multiple of 8, with zeros at 0 and past n.
 * Sums run in eight fixed lanes, so that the compiler can vectorise them for any instruction
 * set without changing a bit of the result. */
#ifndef PX_HMM_H
#define PX_HMM_H

#include <stddef.h>
#include <string.h>

#include "simd.h"

enum {
    PX_REACH = 7,
    PX_JUMPS = 2 * PX_REACH + 1,
    PX_LANES = 8,
    PX_MARGIN = 8,   /* Zeros at either end of a scratch row, so that no jump needs a bounds test. */
    PX_WORK_ROWS = 5 /* Scratch rows, besides one for each step. */
};
#define PX_NEGLIGIBLE 1e-20f

typedef struct {
    ptrdiff_t n, width, steps;
    const float *emit;     /* steps x width: the probability of each word from each position */
    const float *unlinked; /* steps: its probability from no position */
    const float *jumps;
    float stay;
    float *posterior; /* steps x width, written */
    float *scratch;   /* (steps + PX_WORK_ROWS) * (width + 2 * PX_MARGIN) */
    double *counts;   /* PX_JUMPS + 1 expected jumps, added to; or NULL */
} px_chain;

PX_INLINE float px_sum(const float *values, ptrdiff_t width) {
    float lanes[PX_LANES] = {0};
    for (ptrdiff_t p = 0; p < width; p += PX_LANES)
        for (int l = 0; l < PX_LANES; l++) lanes[l] += values[p + l];
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) +
           ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]));
}

/* to[p] = the sum over q of from[q] times the weight of the jump sign * (q - p).
 * Every jump weighs `far`, which takes one sum, and the near ones `extra` on top of that. */
PX_INLINE void px_spread(const float *PX_RESTRICT from, float *PX_RESTRICT to, ptrdiff_t width,
                         const float *PX_RESTRICT extra, float far, int sign) {
    float everywhere = far * px_sum(from, width);
    for (ptrdiff_t p = 0; p < width; p++) {
        float sum = everywhere;
        for (int d = 0; d < PX_JUMPS; d++) sum += extra[d] * from[p + sign * (d - PX_REACH)];
        to[p] = sum;
    }
}

PX_INLINE void px_forward_backward_body(const px_chain *chain) {
    /* The mask changes nothing, but tells the compiler that the loops have no remainder. */
    const ptrdiff_t n = chain->n, width = chain->width & ~(PX_LANES - 1);
    const ptrdiff_t steps = chain->steps, padded = width + 2 * PX_MARGIN;
    const float far = chain->jumps[PX_JUMPS];
    float extra[PX_JUMPS], taken[PX_JUMPS][PX_LANES] = {{0}};
    for (int d = 0; d < PX_JUMPS; d++) extra[d] = chain->jumps[d] - far;
    memset(chain->scratch, 0, (steps + PX_WORK_ROWS) * padded * sizeof(float));
    float *PX_RESTRICT leave = chain->scratch + PX_MARGIN, *PX_RESTRICT state = leave + padded;
    float *PX_RESTRICT next = state + padded, *PX_RESTRICT back = next + padded;
    float *PX_RESTRICT spread = back + padded, *leaving = spread + padded;

    for (ptrdiff_t p = 1; p <= n; p++) next[p] = 1;
    px_spread(next, spread, width, extra, far, 1);
    for (ptrdiff_t p = 0; p <= n; p++) leave[p] = (1 - chain->stay) / spread[p];

    state[0] = 1;
    for (ptrdiff_t t = 0; t < steps; t++) {
        float *PX_RESTRICT from = leaving + t * padded;
        float *PX_RESTRICT linked = chain->posterior + t * width;
        const float *PX_RESTRICT emit = chain->emit + t * width;
        const float stay = chain->stay * chain->unlinked[t];
        for (ptrdiff_t p = 0; p < width; p++) from[p] = state[p] * leave[p];
        px_spread(from, linked, width, extra, far, -1);
        for (ptrdiff_t p = 0; p < width; p++)
            state[p] = (linked[p] *= emit[p]) + state[p] * stay;
        /* Kept for the backward pass in the margin's first cell, which no jump reaches. */
        const float scale = from[-PX_MARGIN] = 1 / px_sum(state, width);
        for (ptrdiff_t p = 0; p < width; p++) linked[p] *= scale, state[p] *= scale;
        if (state[0] < PX_NEGLIGIBLE) state[0] = 0; /* Subnormal numbers are slow. */
    }

    for (ptrdiff_t p = 0; p <= n; p++) {
        back[p] = n + 1 - p > PX_REACH ? far : chain->jumps[PX_REACH + n + 1 - p];
        state[p] *= back[p];
    }
    const float total = px_sum(state, width);
    for (ptrdiff_t p = 0; p < width; p++) back[p] /= total;
    double links = 0;
    for (ptrdiff_t t = steps - 1; t >= 0; t--) {
        const float *PX_RESTRICT from = leaving + t * padded;
        const float *PX_RESTRICT emit = chain->emit + t * width;
        float *PX_RESTRICT linked = chain->posterior + t * width;
        const float scale = from[-PX_MARGIN], stay = chain->stay * chain->unlinked[t] * scale;
        for (ptrdiff_t p = 0; p < width; p++) {
            linked[p] *= back[p];
            next[p] = emit[p] * back[p] * scale;
        }
        if (chain->counts) {
            links += px_sum(linked, width);
            for (int d = 0; d < PX_JUMPS; d++)
                for (ptrdiff_t p = 0; p < width; p += PX_LANES)
                    for (int l = 0; l < PX_LANES; l++)
                        taken[d][l] += from[p + l] * next[p + l + d - PX_REACH];
        }
        px_spread(next, spread, width, extra, far, 1);
        for (ptrdiff_t p = 0; p < width; p++) back[p] = leave[p] * spread[p] + back[p] * stay;
    }
    if (chain->counts) {
        for (int d = 0; d < PX_JUMPS; d++) {
            double count = (double)px_sum(taken[d], PX_LANES) * chain->jumps[d];
            chain->counts[d] += count, links -= count;
        }
        chain->counts[PX_JUMPS] += links;
    }
}

PX_DISPATCH(px_forward_backward, px_chain)

#endif
