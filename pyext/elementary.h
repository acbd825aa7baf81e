/* exp and log over arrays of floats, to about one unit in the last place.
 *
 * They use only additions, multiplications and bit operations, so the compiler vectorises them,
 * and every processor and C library gives the same bits. */
#ifndef PX_ELEMENTARY_H
#define PX_ELEMENTARY_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "simd.h"

enum { PX_MANTISSA_BITS = 23, PX_EXPONENT_BIAS = 127 };
#define PX_LOG2_E 1.44269504f
/* ln 2 in two parts. The first has so few bits that its whole multiples are exact. */
#define PX_LN2_HIGH 0.693359375f
#define PX_LN2_LOW -2.12194440e-4f
/* 1.5 * 2^23: a float this large has no fraction, so adding and subtracting it rounds. */
#define PX_ROUNDER 12582912.0f
#define PX_BITS_OF_ROOT_HALF 0x3F3504F3

/* For |x| < 87. With x = k ln 2 + r, it is 2^k times the Taylor series at r. */
PX_INLINE float px_exp(float x) {
    const float k = (x * PX_LOG2_E + PX_ROUNDER) - PX_ROUNDER;
    const float r = (x - k * PX_LN2_HIGH) - k * PX_LN2_LOW;
    const float tail = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040)));
    const int32_t bits = ((int32_t)k + PX_EXPONENT_BIAS) << PX_MANTISSA_BITS;
    float power;
    memcpy(&power, &bits, sizeof power);
    return power * (1 + r * (1 + r * (0.5f + r * (1.0f / 6 + r * tail))));
}

/* For a normal x > 0. With x = 2^k m and m near 1, ln m = 2 atanh((m - 1) / (m + 1)). */
PX_INLINE float px_log(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int32_t k = (bits - PX_BITS_OF_ROOT_HALF) >> PX_MANTISSA_BITS;
    bits -= k * (1 << PX_MANTISSA_BITS);
    float m;
    memcpy(&m, &bits, sizeof m);
    const float s = (m - 1) / (m + 1), z = s * s;
    const float series = 2 + z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9))));
    return (s * series + k * PX_LN2_LOW) + k * PX_LN2_HIGH;
}

typedef struct {
    const float *similarity;
    ptrdiff_t stride, height, width;
    float sharpness, neutral;
    float *weights; /* height x width: exp(sharpness * (similarity - neutral)), from -1 to 1 */
} px_weighing;

PX_INLINE void px_weigh_body(const px_weighing *w) {
    const float sharpness = w->sharpness, neutral = w->neutral;
    for (ptrdiff_t i = 0; i < w->height; i++)
        memcpy(w->weights + i * w->width, w->similarity + i * w->stride, w->width * sizeof(float));
    float *PX_RESTRICT values = w->weights;
    for (ptrdiff_t k = 0, size = w->height * w->width; k < size; k++) {
        const float low = values[k] < 1 ? values[k] : 1;
        values[k] = px_exp(sharpness * ((low > -1 ? low : -1) - neutral));
    }
}

typedef struct {
    float *values; /* Replaced by their logarithms. */
    ptrdiff_t size;
} px_floats;

PX_INLINE void px_logs_body(const px_floats *f) {
    float *PX_RESTRICT values = f->values;
    for (ptrdiff_t k = 0, size = f->size; k < size; k++) values[k] = px_log(values[k]);
}

PX_DISPATCH(px_weigh, px_weighing)
PX_DISPATCH(px_logs, px_floats)

#endif
