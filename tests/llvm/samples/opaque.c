// What the reader does not model.
#include <stdatomic.h>

typedef int Lanes __attribute__((vector_size(16)));

_Atomic int counter;
_Thread_local int own;
long double precise = 1.5L;
__int128 wide = 5;
Lanes ones = {1, 1, 1, 1};

Lanes vectors(Lanes a, Lanes b) { return __builtin_shufflevector(a + ones, a > b, 0, 5, 2, 7); }

int atomics(int expected) {
  atomic_thread_fence(memory_order_acquire);
  atomic_store(&counter, atomic_load(&counter) + own);
  return atomic_compare_exchange_strong(&counter, &expected, 1) + atomic_fetch_add(&counter, 2);
}

int assembly(int x) {
  __asm__ volatile("incl %0" : "+r"(x) : : "memory");
#if __clang_major__ > 14 // `opt-22` cannot read the older form.
  __asm__ goto("testl %0, %0; jz %l1" : : "r"(x) : "cc" : zero);
#endif
  return x;
zero:
  return -1;
}

long wider(long a, long b) { return (long)((wide + a) * b >> 64) + (long)(precise * a); }

_Complex double complex_product(_Complex double a, _Complex float b) { return a * b; }

int renamed(int) __attribute__((alias("assembly")));
