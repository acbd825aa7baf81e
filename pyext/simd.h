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

#define PX_RESTRICT __restrict
#ifdef __GNUC__
#define PX_INLINE static inline __attribute__((always_inline))
#define px_prefetch(address) __builtin_prefetch(address)
#else
#define px_prefetch(address) ((void)(address))
#define PX_INLINE static inline
#endif

/* name(arguments, avx2) runs name_body(arguments), compiled once for each instruction set. */
#ifdef PX_AVX2
#define PX_DISPATCH(name, type)                                                         \
    PX_AVX2 static void name##_avx2(const type *arguments) { name##_body(arguments); } \
    static inline void name(const type *arguments, int avx2) {                          \
        if (avx2) name##_avx2(arguments);                                               \
        else name##_body(arguments);                                                    \
    }
#else
#define PX_DISPATCH(name, type) \
    static inline void name(const type *arguments, int avx2) { (void)avx2, name##_body(arguments); }
#endif

#endif
