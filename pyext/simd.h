/* AVX2 functions are compiled one by one with a target attribute and called only where
 * px_has_avx2() holds, so one binary runs on every processor of its architecture. */
#ifndef PX_SIMD_H
#define PX_SIMD_H

#if defined(__x86_64__) && defined(__GNUC__) && !defined(PX_PORTABLE)
#include <immintrin.h>
#define PX_AVX2 __attribute__((target("avx2")))
static inline int px_has_avx2(void) { return __builtin_cpu_supports("avx2") != 0; }
#else
static inline int px_has_avx2(void) { return 0; }
#endif

#endif
