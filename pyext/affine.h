/* One row of alignment with affine gaps (Gotoh 1982), for any stretch of its columns.
 *
 * An alignment of i rows and j columns is given extend * (i + j) on top of its score. A gap then
 * costs `opening` = gap - extend, however long it is, and a match earns `bonus` = 2 * extend:
 *
 *     match[i][j]  = best[i - 1][j - 1] + (scores[i][j] + bonus)
 *     across[i][j] = max(across[i][j - 1], max(match, down)[i][j - 1] - opening)
 *     down[i][j]   = max(down[i - 1][j], max(match, across)[i - 1][j] - opening)
 *     best[i][j]   = max(match, across, down)[i][j]
 *
 * So `across` is a running maximum along the row. That is exact in any order, which lets a vector
 * take it in a few shuffles and still agree with the scalar path to the bit.
 *
 * A local alignment may also start anew before any match. `zero` is what a score of 0 has become
 * in the cell before each match, and zero[j + 2] is that in the match's own cell. */
#ifndef PX_AFFINE_H
#define PX_AFFINE_H

#include <math.h>
#include <stddef.h>

#include "simd.h"

#define PX_MAX(a, b) ((a) > (b) ? (a) : (b))

#define PX_ROW(suffix, real)                                                                  \
    typedef struct {                                                                          \
        const real *scores, *diagonal, *down, *zero; /* `zero` is NULL unless it is local. */ \
        real *best, *next_down, *across;                                                      \
        ptrdiff_t size;                                                                       \
        real bonus, opening;                                                                  \
        real carry; /* In: `across` in the first column. Out: in the one after the last. */   \
        real peak;  /* Out, if it is local: the highest true score of a match. */             \
        real sum;   /* The scores are added to it, to show one that is NaN or infinite. */    \
    } px_row_##suffix;                                                                        \
                                                                                              \
    PX_INLINE void px_scalar_row_##suffix(px_row_##suffix *out, ptrdiff_t j, int is_local) {  \
        px_row_##suffix row = *out;                                                           \
        for (; j < row.size; j++) {                                                           \
            real before = is_local ? PX_MAX(row.diagonal[j], row.zero[j]) : row.diagonal[j];  \
            real match = before + (row.scores[j] + row.bonus), down = row.down[j];            \
            real not_down = PX_MAX(match, row.carry);                                         \
            if (is_local) row.peak = PX_MAX(row.peak, match - row.zero[j + 2]);               \
            row.across[j] = row.carry;                                                        \
            row.best[j] = PX_MAX(not_down, down);                                             \
            row.next_down[j] = PX_MAX(down, not_down - row.opening);                          \
            row.carry = PX_MAX(row.carry, PX_MAX(match, down) - row.opening);                 \
            row.sum += row.scores[j];                                                         \
        }                                                                                     \
        out->carry = row.carry, out->peak = row.peak, out->sum = row.sum;                     \
    }

PX_ROW(f32, float)
PX_ROW(f64, double)

#ifdef PX_AVX2
/* px_running gives each lane the maximum of the lanes up to it. px_before gives it the value of
 * the lane before, and the first `first`. px_last gives all lanes the value of the last. */
PX_AVX2 PX_INLINE __m256 px_running_ps(__m256 v) {
    v = _mm256_max_ps(v, _mm256_moveldup_ps(v));
    v = _mm256_max_ps(v, _mm256_permute_ps(v, _MM_SHUFFLE(1, 1, 1, 0)));
    return _mm256_max_ps(v, _mm256_permutevar8x32_ps(v, _mm256_setr_epi32(0, 1, 2, 3, 3, 3, 3, 3)));
}
PX_AVX2 PX_INLINE __m256 px_before_ps(__m256 v, __m256 first) {
    v = _mm256_permutevar8x32_ps(v, _mm256_setr_epi32(0, 0, 1, 2, 3, 4, 5, 6));
    return _mm256_blend_ps(v, first, 1);
}
PX_AVX2 PX_INLINE __m256 px_last_ps(__m256 v) {
    return _mm256_permutevar8x32_ps(v, _mm256_set1_epi32(7));
}
PX_AVX2 PX_INLINE __m256d px_running_pd(__m256d v) {
    v = _mm256_max_pd(v, _mm256_movedup_pd(v));
    return _mm256_max_pd(v, _mm256_permute4x64_pd(v, _MM_SHUFFLE(1, 1, 1, 0)));
}
PX_AVX2 PX_INLINE __m256d px_before_pd(__m256d v, __m256d first) {
    return _mm256_blend_pd(_mm256_permute4x64_pd(v, _MM_SHUFFLE(2, 1, 0, 0)), first, 1);
}
PX_AVX2 PX_INLINE __m256d px_last_pd(__m256d v) {
    return _mm256_permute4x64_pd(v, _MM_SHUFFLE(3, 3, 3, 3));
}

#define PX_VECTOR_ROW(suffix, real, vector, p, lanes)                                         \
    PX_AVX2 PX_INLINE void px_lanes_##suffix(px_row_##suffix *out, int is_local) {            \
        const px_row_##suffix row = *out;                                                     \
        const vector bonus = _mm256_set1_##p(row.bonus), opening = _mm256_set1_##p(row.opening); \
        vector carry = _mm256_set1_##p(row.carry), peak = _mm256_set1_##p(row.peak);          \
        vector sum = _mm256_setzero_##p();                                                    \
        ptrdiff_t j = 0;                                                                      \
        for (; j + lanes <= row.size; j += lanes) {                                           \
            vector score = _mm256_loadu_##p(row.scores + j);                                  \
            vector before = _mm256_loadu_##p(row.diagonal + j);                               \
            vector down = _mm256_loadu_##p(row.down + j);                                     \
            if (is_local) before = _mm256_max_##p(before, _mm256_loadu_##p(row.zero + j));    \
            vector match = before + (score + bonus);                                          \
            if (is_local) peak = _mm256_max_##p(peak, match - _mm256_loadu_##p(row.zero + j + 2)); \
            vector opened = px_running_##p(_mm256_max_##p(match, down) - opening);            \
            vector across = _mm256_max_##p(px_before_##p(opened, carry), carry);              \
            vector not_down = _mm256_max_##p(match, across);                                  \
            _mm256_storeu_##p(row.across + j, across);                                        \
            _mm256_storeu_##p(row.best + j, _mm256_max_##p(not_down, down));                  \
            _mm256_storeu_##p(row.next_down + j, _mm256_max_##p(down, not_down - opening));   \
            carry = _mm256_max_##p(carry, px_last_##p(opened));                               \
            sum += score;                                                                     \
        }                                                                                     \
        out->carry = carry[0];                                                                \
        if (is_local) out->peak = px_running_##p(peak)[lanes - 1];                            \
        real total = 0;                                                                       \
        for (int lane = 0; lane < lanes; lane++) total += sum[lane];                          \
        out->sum += total;                                                                    \
        px_scalar_row_##suffix(out, j, is_local);                                             \
    }                                                                                         \
    PX_AVX2 static void px_vector_row_##suffix(px_row_##suffix *row) {                        \
        if (row->zero) px_lanes_##suffix(row, 1);                                             \
        else px_lanes_##suffix(row, 0);                                                       \
    }

PX_VECTOR_ROW(f32, float, __m256, ps, 8)
PX_VECTOR_ROW(f64, double, __m256d, pd, 4)
#else
#define px_vector_row_f32(row) ((void)0)
#define px_vector_row_f64(row) ((void)0)
#endif

#define PX_FILL_ROW(suffix)                                                                   \
    static inline void px_fill_row_##suffix(px_row_##suffix *row, int avx2) {                 \
        if (avx2 && px_has_avx2()) px_vector_row_##suffix(row);                               \
        else if (row->zero) px_scalar_row_##suffix(row, 0, 1);                                \
        else px_scalar_row_##suffix(row, 0, 0);                                               \
    }

PX_FILL_ROW(f32)
PX_FILL_ROW(f64)

#endif
