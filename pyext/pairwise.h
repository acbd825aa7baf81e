/* One row of global alignment, with the gap cost folded into the match scores.
 *
 * A match saves two gaps, so with bonus = 2 * gap the recurrence needs no gap term:
 *
 *     row[j] = max(above[j - 1] + (scores[j] + bonus), above[j], row[j - 1])
 *
 * That is an elementwise maximum and then a prefix maximum. A maximum does not round, so the
 * vector and scalar paths agree to the bit. No cell is negative; row[-1] and above[-1] are 0.
 *
 * Eight columns share two bytes of trace: in the first a bit says that the cell equals the one
 * above, in the second that it equals the match. Each function returns whether every score
 * was finite. */
#ifndef PX_PAIRWISE_H
#define PX_PAIRWISE_H

#include <stddef.h>
#include <stdint.h>

#include "simd.h"

#define PX_SCALAR_ROW(name, real)                                                        \
    static inline int name(const real *scores, real bonus, const real *above, real *row, \
                           uint8_t *trace, ptrdiff_t start, ptrdiff_t width) {           \
        real best = row[start - 1];                                                      \
        int finite = 1;                                                                  \
        for (; start < width; start += 8) {                                              \
            unsigned ups = 0, matches = 0;                                               \
            for (ptrdiff_t j = start; j < start + 8 && j < width; j++) {                 \
                real match = above[j - 1] + (scores[j] + bonus), up = above[j];          \
                real local = match > up ? match : up;                                    \
                best = local > best ? local : best;                                      \
                row[j] = best;                                                           \
                finite &= scores[j] - scores[j] == 0;                                    \
                ups |= (unsigned)(best == up) << (j - start);                            \
                matches |= (unsigned)(best == match) << (j - start);                     \
            }                                                                            \
            trace[start / 4] = (uint8_t)ups;                                             \
            trace[start / 4 + 1] = (uint8_t)matches;                                     \
        }                                                                                \
        return finite;                                                                   \
    }

PX_SCALAR_ROW(px_scalar_row_f32, float)
PX_SCALAR_ROW(px_scalar_row_f64, double)

#ifdef PX_AVX2
/* Floats that are not negative sort as their bits do, and integer maxima are quicker. */
PX_AVX2 static int px_avx2_row_f32(const float *scores, float bonus, const float *above,
                                   float *row, uint8_t *trace, ptrdiff_t width) {
    const __m256 lift = _mm256_set1_ps(bonus);
    __m256i carry = _mm256_setzero_si256();
    __m256 bad = _mm256_setzero_ps();
    for (ptrdiff_t j = 0; j < width; j += 8, trace += 2) {
        __m256 score = _mm256_loadu_ps(scores + j);
        __m256i match = _mm256_castps_si256(
            _mm256_add_ps(_mm256_loadu_ps(above + j - 1), _mm256_add_ps(score, lift)));
        __m256i up = _mm256_loadu_si256((const __m256i *)(above + j));
        __m256i best = _mm256_max_epi32(match, up);
        best = _mm256_max_epi32(best, _mm256_slli_si256(best, 4));
        best = _mm256_max_epi32(best, _mm256_slli_si256(best, 8));
        __m256i own = _mm256_shuffle_epi32(best, 0xFF);
        __m256i other = _mm256_max_epi32(carry, _mm256_permute2x128_si256(own, own, 1));
        best = _mm256_max_epi32(best, _mm256_blend_epi32(carry, other, 0xF0));
        carry = _mm256_max_epi32(own, other);
        _mm256_storeu_si256((__m256i *)(row + j), best);
        trace[0] = (uint8_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(best, up)));
        trace[1] =
            (uint8_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(best, match)));
        bad = _mm256_or_ps(bad, _mm256_sub_ps(score, score));
    }
    return !_mm256_movemask_ps(_mm256_cmp_ps(bad, bad, _CMP_UNORD_Q));
}

PX_AVX2 static inline unsigned px_equal_f64(__m256d a, __m256d b) {
    return (unsigned)_mm256_movemask_pd(
        _mm256_castsi256_pd(_mm256_cmpeq_epi64(_mm256_castpd_si256(a), _mm256_castpd_si256(b))));
}

PX_AVX2 static int px_avx2_row_f64(const double *scores, double bonus, const double *above,
                                   double *row, uint8_t *trace, ptrdiff_t width) {
    const __m256d lift = _mm256_set1_pd(bonus);
    __m256d carry = _mm256_setzero_pd(), bad = _mm256_setzero_pd();
    for (ptrdiff_t start = 0; start < width; start += 8, trace += 2) {
        unsigned ups = 0, matches = 0;
        for (int half = 0; half < 8; half += 4) {
            ptrdiff_t j = start + half;
            __m256d score = _mm256_loadu_pd(scores + j), up = _mm256_loadu_pd(above + j);
            __m256d match =
                _mm256_add_pd(_mm256_loadu_pd(above + j - 1), _mm256_add_pd(score, lift));
            __m256d best = _mm256_max_pd(match, up);
            __m256d own = _mm256_max_pd(best, _mm256_permute_pd(best, 5));
            __m256d other = _mm256_max_pd(carry, _mm256_permute2f128_pd(own, own, 1));
            best = _mm256_max_pd(_mm256_blend_pd(best, own, 10), _mm256_blend_pd(carry, other, 12));
            carry = _mm256_max_pd(own, other);
            _mm256_storeu_pd(row + j, best);
            ups |= px_equal_f64(best, up) << half;
            matches |= px_equal_f64(best, match) << half;
            bad = _mm256_or_pd(bad, _mm256_sub_pd(score, score));
        }
        trace[0] = (uint8_t)ups;
        trace[1] = (uint8_t)matches;
    }
    return !_mm256_movemask_pd(_mm256_cmp_pd(bad, bad, _CMP_UNORD_Q));
}
#else
#define px_avx2_row_f32(...) 1
#define px_avx2_row_f64(...) 1
#endif

#define PX_ROW(suffix, real)                                                                   \
    static inline int px_row_##suffix(const real *scores, real bonus, const real *above,       \
                                      real *row, uint8_t *trace, ptrdiff_t width, int avx2) {  \
        ptrdiff_t body = avx2 ? width - width % 8 : 0;                                         \
        int finite = !body || px_avx2_row_##suffix(scores, bonus, above, row, trace, body);    \
        return finite & px_scalar_row_##suffix(scores, bonus, above, row, trace, body, width); \
    }

PX_ROW(f32, float)
PX_ROW(f64, double)

#endif
