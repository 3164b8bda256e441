#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned rotate(unsigned x, int by) { return x << (by & 31) | x >> (-by & 31); }
static unsigned char clamped(unsigned char a, unsigned char b) { return a + b > 255 ? 255 : a + b; }

int main(void) {
  volatile long long wide[] = {0, 1, -7, 1000003, INT_MAX, LLONG_MIN + 1, 0x0123456789abcdef};
  for (int i = 0; i < 7; i++) {
    long long x = wide[i], product;
    unsigned u = x, sum;
    _BitInt(13) odd = x;
    printf("%lld %llu %d %d %d %u %d ", x / -3, (unsigned long long)x % 10, (signed char)x, (short)x >> 3,
           (int)(odd / 3), rotate(u, i * 7), clamped(u, 200));
    printf("%d %d %d %x %d %d ", __builtin_popcountll(x), __builtin_clz(u | 1), __builtin_ctzll(x | 1LL << 60),
           __builtin_bswap32(u), __builtin_ffs(u), (x > 5) - (x < 5));
    int over = __builtin_mul_overflow(x, x, &product), carry = __builtin_add_overflow(u, u, &sum);
    printf("%d %lld %d %u %.9g %.17g %lld\n", over, product, carry, sum, (float)x, (double)(unsigned long long)x, llabs(x));
  }
  volatile double reals[] = {0.3, 2.5, -3.5, 1e6, 5e-320, -0.0, INFINITY};
  for (int i = 0; i < 7; i++) {
    double x = reals[i], whole, size = fabs(x), small = fmin(size, 20);
    int exponent;
    double fraction = frexp(x, &exponent), part = modf(x, &whole);
    printf("%g %d %g %g %g %g %g %g %g %g ", fraction, exponent, part, whole, floor(x), ceil(x), round(x), rint(x), trunc(x), ldexp(x, 70));
    printf("%d %d %d %d %ld ", isnan(x), !!isinf(x), !!signbit(x), fpclassify(x), lround(small));
    printf("%.12g %.12g %.12g %.12g %.12g %.12g %.6g\n", sqrt(size), sin(small) + cos(small), pow(small, 1.5), exp(small) - log(size + 1),
           atan2(x, 2) + tanh(x), fmod(small, 0.7) + hypot(small, 3), sqrtf(small) + powf(small, 2));
  }
  div_t d = div(-17, 5);
  ldiv_t l = ldiv(1L << 40, 7);
  printf("%d %d %ld %ld %d\n", d.quot, d.rem, l.quot, l.rem, rand());
  srand(2024);
  for (int i = 0; i < 3; i++) printf("%d\n", rand());
  return 0;
}
