/* Cosines of word vectors, and logistic models over many cells at once.
 *
 * Sums are taken in a fixed number of lanes, so every instruction set gives the same bits. */
#ifndef PX_VECTORS_H
#define PX_VECTORS_H

#include <math.h>

#include "elementary.h"

enum { PX_LANES = 8, PX_CHAINS = 4 };
#define PX_LARGEST_ODDS 60.0f

PX_INLINE float px_dot(const float *PX_RESTRICT a, const float *PX_RESTRICT b, ptrdiff_t size) {
    float lanes[PX_CHAINS * PX_LANES] = {0}, rest = 0;
    ptrdiff_t d = 0;
    for (; d + PX_CHAINS * PX_LANES <= size; d += PX_CHAINS * PX_LANES)
        for (int k = 0; k < PX_CHAINS * PX_LANES; k++) lanes[k] += a[d + k] * b[d + k];
    for (; d < size; d++) rest += a[d] * b[d];
    float sums[PX_LANES];
    for (int k = 0; k < PX_LANES; k++)
        sums[k] = (lanes[k] + lanes[k + PX_LANES]) + (lanes[k + 2 * PX_LANES] + lanes[k + 3 * PX_LANES]);
    for (int k = 0; k < 4; k++) sums[k] += sums[k + 4];
    return ((sums[0] + sums[2]) + (sums[1] + sums[3])) + rest;
}

typedef struct {
    const float *a, *b; /* height x size, and width x size */
    ptrdiff_t height, width, size;
    float *scratch; /* (height + width + 1) x size */
    float *cosines; /* height x width */
} px_two_sentences;

/* The cosines of two sentences' words, without what all those words have in common. */
PX_INLINE void px_centred_cosines_body(const px_two_sentences *s) {
    const ptrdiff_t size = s->size, height = s->height, words = height + s->width;
    float *PX_RESTRICT mean = s->scratch + words * size;
    memset(mean, 0, size * sizeof(float));
    for (ptrdiff_t k = 0; k < words; k++) {
        const float *PX_RESTRICT vector = k < height ? s->a + k * size : s->b + (k - height) * size;
        for (ptrdiff_t d = 0; d < size; d++) mean[d] += vector[d];
    }
    for (ptrdiff_t d = 0; d < size; d++) mean[d] /= words + 2;
    for (ptrdiff_t k = 0; k < words; k++) {
        const float *PX_RESTRICT vector = k < height ? s->a + k * size : s->b + (k - height) * size;
        float *centred = s->scratch + k * size;
        for (ptrdiff_t d = 0; d < size; d++) centred[d] = vector[d] - mean[d];
        const float length = sqrtf(px_dot(centred, centred, size));
        const float scale = length > 1e-12f ? 1 / length : 0;
        for (ptrdiff_t d = 0; d < size; d++) centred[d] *= scale;
    }
    for (ptrdiff_t i = 0; i < height; i++)
        for (ptrdiff_t j = 0; j < s->width; j++)
            s->cosines[i * s->width + j] =
                px_dot(s->scratch + i * size, s->scratch + (height + j) * size, size);
}

typedef struct {
    const float *features; /* count x cells */
    const float *weights;  /* count, and then the bias */
    ptrdiff_t count, cells;
    float *chances;
} px_model;

PX_INLINE void px_logistic_body(const px_model *m) {
    float *PX_RESTRICT odds = m->chances;
    const ptrdiff_t cells = m->cells;
    const float bias = m->weights[m->count];
    for (ptrdiff_t c = 0; c < cells; c++) odds[c] = bias;
    for (ptrdiff_t k = 0; k < m->count; k++) {
        const float *PX_RESTRICT feature = m->features + k * cells, weight = m->weights[k];
        for (ptrdiff_t c = 0; c < cells; c++) odds[c] += weight * feature[c];
    }
    for (ptrdiff_t c = 0; c < cells; c++) {
        const float low = odds[c] < PX_LARGEST_ODDS ? odds[c] : PX_LARGEST_ODDS;
        odds[c] = 1 / (1 + px_exp(low > -PX_LARGEST_ODDS ? -low : PX_LARGEST_ODDS));
    }
}

PX_INLINE void px_exps_body(const px_floats *f) {
    float *PX_RESTRICT values = f->values;
    for (ptrdiff_t k = 0, size = f->size; k < size; k++) values[k] = px_exp(values[k]);
}

PX_DISPATCH(px_centred_cosines, px_two_sentences)
PX_DISPATCH(px_logistic, px_model)
PX_DISPATCH(px_exps, px_floats)

#endif
