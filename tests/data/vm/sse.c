/* The SSE2 to AVX2 operations that clang keeps as intrinsics. */
#include <immintrin.h>
#include <stdio.h>

static void show(const char *name, __m128i value) {
    printf("%s %016llx %016llx\n", name, value[0], value[1]);
}

#define SHOW(expression) show(#expression, (__m128i)(expression))
#define NUMBER(expression) printf("%s %lld\n", #expression, (long long)(expression))

volatile __m128i a = {0x80017fff0123fedcull, 0x00ff8000a5a57f80ull}, b = {0x7fff80000042ffffull, 0xff0180005a5a0181ull};
volatile __m128 x = {1.5f, -2.5f, 3e10f, 0}, y = {1.5f, 7, __builtin_nanf(""), -0.0f};
volatile __m128d p = {2.5, -1e300}, q = {3.5, 0.1};

#define SHOW_BOTH(expression)                                                                      \
    SHOW(_mm256_castsi256_si128((__m256i)expression)), SHOW(_mm256_extracti128_si256((__m256i)expression, 1))

__attribute__((target("avx2,bmi2"))) static void later(void) {
    const __m256i c = _mm256_set_m128i(a, b), d = _mm256_set_m128i(b ^ a, a);
    const __m256 z = _mm256_set_m128(x, x * x), w = _mm256_set_m128(-x, x + x);
    SHOW_BOTH(_mm256_packus_epi16(c, d)), SHOW_BOTH(_mm256_madd_epi16(c, d));
    SHOW_BOTH(_mm256_sllv_epi32(c, _mm256_srli_epi32(d, 26))), SHOW_BOTH(_mm256_sad_epu8(c, d));
    SHOW_BOTH(_mm256_permutevar8x32_epi32(c, d)), SHOW_BOTH(_mm256_blendv_epi8(c, d, c));
    SHOW_BOTH(_mm256_hadd_ps(z, w)), SHOW_BOTH(_mm256_min_ps(z, w)), SHOW(_mm_hadd_pd(p, q));
    SHOW_BOTH(_mm256_cvtps_epi32(w)), NUMBER(_mm_crc32_u64(1, a[0])), NUMBER(_mm_crc32_u8(a[0], 7));
    NUMBER(_pdep_u64(a[0], b[1])), NUMBER(_pext_u32(a[0], b[1]));
}

int main(void) {
    later();
    SHOW(_mm_madd_epi16(a, b)), SHOW(_mm_mulhi_epi16(a, b)), SHOW(_mm_mulhi_epu16(a, b));
    SHOW(_mm_avg_epu8(a, b)), SHOW(_mm_sad_epu8(a, b)), SHOW(_mm_mul_epu32(a, b));
    SHOW(_mm_packs_epi16(a, b)), SHOW(_mm_packs_epi32(a, b)), SHOW(_mm_packus_epi16(a, b));
    SHOW(_mm_slli_epi16(a, 3)), SHOW(_mm_srai_epi32(a, 40)), SHOW(_mm_srl_epi64(a, b));
    SHOW(_mm_adds_epi8(a, b)), SHOW(_mm_subs_epu16(a, b)), SHOW(_mm_unpackhi_epi8(a, b));
    SHOW(_mm_min_ps(x, y)), SHOW(_mm_max_ss(x, y)), SHOW(_mm_max_pd(p, q)), SHOW(_mm_sqrt_pd(q));
    SHOW(_mm_cmplt_sd(p, q)), SHOW(_mm_cmpneq_ss(x, y)), SHOW(_mm_cmpunord_ps(x, y));
    SHOW(_mm_cvtps_epi32(x)), SHOW(_mm_cvttpd_epi32(p)), SHOW(_mm_cvtpd_ps(q)), SHOW(_mm_cvtsd_ss(x, q));
    NUMBER(_mm_movemask_epi8(a)), NUMBER(_mm_movemask_ps(x)), NUMBER(_mm_cvtsd_si64(p));
    NUMBER(_mm_comilt_sd(p, q)), NUMBER(_mm_ucomineq_ss(x, y)), NUMBER(_mm_getcsr() >> 6);
    NUMBER(_mm_rsqrt_ss(x)[0] * 100), NUMBER(_mm_rcp_ps(x)[1] * 101);
    __m128i stored = b;
    _mm_maskmoveu_si128(a, b, (char *)&stored);
    _mm_mfence();
    SHOW(stored);
}
