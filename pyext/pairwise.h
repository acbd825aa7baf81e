/* Global alignment, with the gap cost folded into the match scores.
 *
 * A match saves two gaps, so with bonus = 2 * gap the recurrence needs no gap term:
 *
 *     H[i][j] = max(H[i - 1][j - 1] + (scores[i][j] + bonus), H[i - 1][j], H[i][j - 1])
 *
 * The vector path cuts the columns into one block per lane, and each lane runs a row behind
 * the lane to its left. Lanes then meet once a row, and the inner loop has no shuffle but those
 * that transpose the scores. Every cell sees the scalar path's operations, so the two agree to
 * the bit.
 *
 *     lane 0   lane 1   lane 2
 *     ........ ........ ======>.      The last lane may run past the end of its row. What it
 *     ........ ======>.               reads there never flows back to the left.
 *     ======>.
 *
 * The trace keeps two bits a cell: it equals the cell above; it equals the match. The fill
 * functions return H's last cell, or NaN if a score is NaN or +infinity. One of -infinity needs no
 * care, since its match is never the best. */
#ifndef PX_PAIRWISE_H
#define PX_PAIRWISE_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "simd.h"

enum {
    PX_VECTOR_BYTES = 32,
    PX_CACHE_LINE = 64,
    PX_NARROWEST = 32, /* Below this width, or */
    PX_LOWEST = 4,     /* this height, setting the lanes up costs more than they save. */
    PX_ROWS_AHEAD = 3, /* Of the row that is prefetched. */
    /* Masks of shuffles and blends, named for what they pick. */
    PX_LOW_PAIRS = 0x44,
    PX_HIGH_PAIRS = 0xEE,
    PX_ONE_LANE_UP = 0x90,
    PX_ODD_HALVES = 0xAA
};

typedef struct {
    ptrdiff_t height, width;
    ptrdiff_t lanes, block; /* Each lane takes `block` columns. */
    ptrdiff_t trace_bytes, scratch_bytes;
} px_layout;

static inline px_layout px_plan(ptrdiff_t height, ptrdiff_t width, ptrdiff_t size, int avx2) {
    px_layout plan = {height, width, 1, width, 0, 0};
    if (avx2 && width >= PX_NARROWEST && height >= PX_LOWEST) {
        plan.lanes = PX_VECTOR_BYTES / size;
        plan.block = (width + 4 * plan.lanes - 1) / (4 * plan.lanes) * 4;
    }
    plan.trace_bytes = (height + plan.lanes) * plan.block * (plan.lanes == 8 ? 2 : 1);
    plan.scratch_bytes = 3 * plan.lanes * plan.block * size + PX_VECTOR_BYTES; /* Room to align. */
    return plan;
}

/* Bit 0: the cell equals the one above. Bit 1: it equals the match.
 * px_store_masks packs four columns into a word: 16 bits for each half of the vector, in which
 * each column has four bits, one for each 32-bit element. A double is two elements. */
static inline unsigned px_cell(ptrdiff_t lanes, const uint8_t *trace, size_t cell, size_t lane) {
    if (lanes == 1) return trace[cell];
    size_t element = lanes == 4 ? 2 * lane : lane;
    size_t bit = element / 4 * 16 + cell % 4 * 4 + element % 4;
    const uint8_t *byte = trace + cell / 4 * lanes + bit / 8;
    if (lanes == 4) return *byte >> bit % 8 & 3;
    return (*byte >> bit % 8 & 1) | (byte[4] >> bit % 8 & 1) << 1;
}

/* Fills path, (height + width) x 2, from its end, and returns the first step used. */
static inline ptrdiff_t px_trace_back(px_layout plan, const uint8_t *trace, int64_t *path) {
    ptrdiff_t i = plan.height - 1, j = plan.width - 1, k = plan.height + plan.width;
    ptrdiff_t lane = j > 0 ? j / plan.block : 0, column = j - lane * plan.block;
    while (i >= 0 || j >= 0) {
        int down = i >= 0, right = j >= 0;
        if (down && right) {
            unsigned bits = px_cell(plan.lanes, trace, (i + lane) * plan.block + column, lane);
            right = !(bits & 1), down = bits != 0;
        }
        k--;
        path[2 * k] = down ? i : -1;
        path[2 * k + 1] = right ? j : -1;
        i -= down, j -= right, column -= right;
        if (column < 0) lane--, column += plan.block;
    }
    return k;
}

#define PX_SCALAR_FILL(name, real)                                                            \
    static double name(px_layout plan, const real *scores, ptrdiff_t stride, real bonus,      \
                       uint8_t *trace, real *row) {                                           \
        real best = 0;                                                                        \
        int valid = 1;                                                                        \
        for (ptrdiff_t i = 0; i < plan.height; i++) {                                         \
            real diagonal = best = 0;                                                         \
            for (ptrdiff_t j = 0; j < plan.width; j++) {                                      \
                real score = scores[i * stride + j], up = row[j];                             \
                real match = diagonal + (score + bonus), local = match > up ? match : up;     \
                row[j] = best = local > best ? local : best;                                  \
                *trace++ = (uint8_t)((up >= best) | (match >= best) << 1);                    \
                valid &= score < INFINITY;                                                    \
                diagonal = up;                                                                \
            }                                                                                 \
        }                                                                                     \
        return valid ? best : NAN;                                                            \
    }

PX_SCALAR_FILL(px_scalar_f32, float)
PX_SCALAR_FILL(px_scalar_f64, double)

#ifdef PX_AVX2
/* Columns j to j + 3 of every lane's row, as four vectors. */
PX_AVX2 static inline void px_gather_ps(const float **from, ptrdiff_t j, __m256 *to) {
    __m256 r[4];
    for (int k = 0; k < 4; k++) r[k] = _mm256_loadu2_m128(from[k + 4] + j, from[k] + j);
    __m256 a = _mm256_unpacklo_ps(r[0], r[1]), b = _mm256_unpacklo_ps(r[2], r[3]);
    __m256 c = _mm256_unpackhi_ps(r[0], r[1]), d = _mm256_unpackhi_ps(r[2], r[3]);
    to[0] = _mm256_shuffle_ps(a, b, PX_LOW_PAIRS), to[1] = _mm256_shuffle_ps(a, b, PX_HIGH_PAIRS);
    to[2] = _mm256_shuffle_ps(c, d, PX_LOW_PAIRS), to[3] = _mm256_shuffle_ps(c, d, PX_HIGH_PAIRS);
}

PX_AVX2 static inline void px_gather_pd(const double **from, ptrdiff_t j, __m256d *to) {
    for (int k = 0; k < 4; k += 2) {
        __m256d a = _mm256_loadu2_m128d(from[2] + j + k, from[0] + j + k);
        __m256d b = _mm256_loadu2_m128d(from[3] + j + k, from[1] + j + k);
        to[k] = _mm256_unpacklo_pd(a, b), to[k + 1] = _mm256_unpackhi_pd(a, b);
    }
}

/* Each lane takes the value of the lane to its left, and the first takes `first`. */
PX_AVX2 static inline __m256 px_shift_ps(__m256 v, float first) {
    v = _mm256_permutevar8x32_ps(v, _mm256_setr_epi32(0, 0, 1, 2, 3, 4, 5, 6));
    return _mm256_blend_ps(v, _mm256_set1_ps(first), 1);
}

PX_AVX2 static inline __m256d px_shift_pd(__m256d v, double first) {
    return _mm256_blend_pd(_mm256_permute4x64_pd(v, PX_ONE_LANE_UP), _mm256_set1_pd(first), 1);
}

/* Moving masks out of the vector unit is slow, so four columns' go together. */
PX_AVX2 static inline void px_store_masks(uint8_t *trace, const __m256i *masks) {
    int32_t bits = _mm256_movemask_epi8(_mm256_packs_epi16(_mm256_packs_epi32(masks[0], masks[1]),
                                                           _mm256_packs_epi32(masks[2], masks[3])));
    memcpy(trace, &bits, 4);
}

/* Integer comparisons have more ports to run on, and no cell is -0. */
#define PX_EQUAL(a, b, p, bits)                                                               \
    _mm256_cmpeq_epi##bits(_mm256_cast##p##_si256(a), _mm256_cast##p##_si256(b))

#define PX_VECTOR_FILL(name, real, vector, p, bits, lanes)                                    \
    PX_AVX2 static double name(px_layout plan, const real *scores, ptrdiff_t stride,          \
                               real bonus, uint8_t *trace, real *scratch) {                   \
        const ptrdiff_t block = plan.block, last_lane = (plan.width - 1) / block;             \
        const uintptr_t spare = PX_VECTOR_BYTES - 1; /* Rounds the address up. */             \
        vector *row = (vector *)(((uintptr_t)scratch + spare) & ~spare);                      \
        /* Rows outside the matrix read zeros, and its last row a padded copy. */             \
        real *zeros = (real *)(row + block), *last = zeros + lanes * block;                   \
        memcpy(last, scores + (plan.height - 1) * stride, plan.width * sizeof(real));         \
        const vector infinity = _mm256_set1_##p(INFINITY);                                    \
        vector best = _mm256_setzero_##p(), edge = best, lift = best, bad = best;             \
        for (ptrdiff_t step = 0; step < plan.height + last_lane; step++) {                    \
            const real *from[lanes];                                                          \
            for (ptrdiff_t k = 0, i = step; k < lanes; k++, i--)                              \
                from[k] = k * block + (i < 0 || i >= plan.height ? zeros                      \
                                       : i == plan.height - 1    ? last                       \
                                                                 : scores + i * stride);      \
            /* The lanes' short reads defeat the hardware's prefetching. */                   \
            const ptrdiff_t soon = step + PX_ROWS_AHEAD < plan.height ? step + PX_ROWS_AHEAD : 0; \
            uintptr_t ahead = (uintptr_t)(scores + soon * stride);                            \
            vector diagonal = edge, four[4];                                                  \
            best = edge = px_shift_##p(best, 0);                                              \
            lift = px_shift_##p(lift, bonus);                                                 \
            for (ptrdiff_t j = 0; j < block; j += 4, trace += lanes) {                        \
                __m256i ups[4], matches[4];                                                   \
                __builtin_prefetch((const void *)ahead);                                      \
                __builtin_prefetch((const void *)(ahead + PX_CACHE_LINE));                    \
                ahead += 2 * PX_CACHE_LINE;                                                   \
                px_gather_##p(from, j, four);                                                 \
                for (int k = 0; k < 4; k++) {                                                 \
                    vector up = row[j + k], score = four[k];                                  \
                    vector match = _mm256_add_##p(diagonal, _mm256_add_##p(score, lift));     \
                    row[j + k] = best = _mm256_max_##p(_mm256_max_##p(match, up), best);      \
                    ups[k] = PX_EQUAL(best, up, p, bits);                                     \
                    matches[k] = PX_EQUAL(best, match, p, bits);                              \
                    if (lanes == 4) /* Both bits of a double fit in one mask. */              \
                        ups[k] = _mm256_blend_epi32(ups[k], matches[k], PX_ODD_HALVES);       \
                    bad = _mm256_or_##p(bad, _mm256_cmp_##p(score, infinity, _CMP_NLT_UQ));   \
                    diagonal = up;                                                            \
                }                                                                             \
                px_store_masks(trace, ups);                                                   \
                if (lanes == 8) px_store_masks(trace + 4, matches);                           \
            }                                                                                 \
        }                                                                                     \
        if (_mm256_movemask_##p(bad)) return NAN;                                             \
        return row[(plan.width - 1) % block][last_lane];                                      \
    }

PX_VECTOR_FILL(px_vector_f32, float, __m256, ps, 32, 8)
PX_VECTOR_FILL(px_vector_f64, double, __m256d, pd, 64, 4)
#else
#define px_vector_f32 px_scalar_f32
#define px_vector_f64 px_scalar_f64
#endif

/* scratch is plan.scratch_bytes of zeros. */
#define px_fill_f32(plan, ...) ((plan).lanes > 1 ? px_vector_f32 : px_scalar_f32)(plan, __VA_ARGS__)
#define px_fill_f64(plan, ...) ((plan).lanes > 1 ? px_vector_f64 : px_scalar_f64)(plan, __VA_ARGS__)

#endif
