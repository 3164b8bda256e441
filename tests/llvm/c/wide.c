#include <stdio.h>

/* At -O1 these become closed forms on 65 bits and more. */
__attribute__((noinline)) long triangle(long n) { long sum = 0; for (long i = 1; i <= n; i++) sum += i; return sum; }
__attribute__((noinline)) unsigned long cubes(unsigned long n) {
  unsigned long sum = 0;
  for (unsigned long i = 0; i < n; i++) sum += i * i * i + 0x123456789abcdef * i * i;
  return sum;
}

#pragma pack(1)
struct packed { int p : 30, q : 30, r : 10; long s : 41; };
#pragma pack()

typedef _BitInt(100) wide;
typedef unsigned _BitInt(100) uwide;
/* A variable of these types would be an i128. */
#define a ((uwide)(wide)seeds[i] << 20)
#define b ((uwide)(unsigned long)seeds[j] ^ (uwide)seeds[i] << 70)
#define show(x) printf("%lx:%lx ", (long)((wide)(x) >> 64), (long)(x))

int main(void) {
  volatile long n = 1000;
  printf("%ld %lu\n", triangle(n), cubes(n));
  struct packed bits = {1, 2, 3, 4};
  bits.q = -n, bits.r = -7, bits.s = n * -1000000;
  printf("%d %d %d %ld\n", bits.p, bits.q, bits.r, (long)bits.s);

  volatile long seeds[] = {0, 1, -1, 0x7fffffffffffffff, -0x123456789abcdef1};
  for (int i = 0; i < 5; i++) for (int j = 0; j < 5; j++) {
    show(a + b), show(a - b), show(a * b), show(a >> 7), show((wide)a >> 7), show(b >> 70), show(a & b | a << 64);
    printf("%d%d%d%d\n", a < b, (wide)a <= (wide)b, a == b, a != b);
  }
}
