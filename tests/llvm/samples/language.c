// One function for each part of C that the reader lowers in a way of its own.
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

typedef struct { int x, y; } Point;
typedef struct { float x, y; } Pair;
typedef struct { float x, y, z; } Triple;
typedef struct { char r, g, b; } Colour;
typedef struct { double weight; char tag; } Mixed;
typedef struct { long items[4]; int count; } Large;
struct __attribute__((packed)) Packed { char a; int b; short c; };
struct Bits { unsigned low : 3; int middle : 13; unsigned high : 8; };
struct Node { const char *name; struct Node *next; };

volatile int seed = 3;
int table[] = {2, 3, 5, 7, 11};
int *middle = &table[2];
intptr_t as_number = (intptr_t)&table[1];
struct Node last = {"last", 0}, first = {"first", &last};
struct Packed packed = {1, 0x01020304, -5};
int started;

__attribute__((constructor)) static void start(void) { started = seed; }

APART Point add(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y}; }
APART Pair turn(Pair p, float k) { return (Pair){-p.y * k, p.x * k + 1}; }
APART Triple scale(Triple t, float k) { t.x *= k, t.y *= k, t.z *= k; return t; }
APART Colour invert(Colour c) { return (Colour){~c.r, ~c.g, ~c.b}; }
APART Mixed heavier(Mixed m) { m.weight *= 2, m.tag++; return m; }
APART Large push(Large l, long item) { l.items[l.count++] = item; return l; }

APART double total(const char *kinds, ...) {
  va_list list, again;
  va_start(list, kinds);
  va_copy(again, list);
  double sum = va_arg(again, int);
  for (; *kinds; kinds++) {
    if (*kinds == 'i') sum += va_arg(list, int);
    if (*kinds == 'd') sum += va_arg(list, double);
    if (*kinds == 'p') sum += va_arg(list, Point).y;
    if (*kinds == 'l') sum += va_arg(list, Large).count;
  }
  va_end(again);
  va_end(list);
  return sum;
}

static void by_value(int n) {
  Point p = add((Point){n, 2}, (Point){-30, 40});
  Pair q = turn((Pair){n, 0.5f}, 1.5f);
  Triple t = scale((Triple){1, n, 3}, 0.25f);
  Colour c = invert((Colour){n, 20, -3});
  Mixed m = heavier((Mixed){n, 'a'});
  Large before = {{9}, 1}, after = push(before, n);
  printf("%d %d %g %g %g %g %d %d %g %c\n", p.x, p.y, q.x, q.y, t.y, t.z, c.r, c.b, m.weight, m.tag);
  printf("%d %d %ld %g\n", before.count, after.count, after.items[1], total("idpli", n, 0.5, p, after, 100));
}

APART const char *day(int n) {
  switch (n) {
  case 0: return "sun";
  case 1: return "mon";
  case 2: return "tue";
  case 3: return "wed";
  default: return "later";
  }
}

APART int interpret(const char *code) {
  static void *const actions[] = {&&stop, &&increment, &&twice};
  int value = 0;
  goto *actions[*code++ - '0'];
increment:
  value++;
  goto *actions[*code++ - '0'];
twice:
  value *= 2;
  goto *actions[*code++ - '0'];
stop:
  return value;
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void control(int n) {
  int (*order)(const void *, const void *) = ascending;
  int squares[n];
  for (int i = 0; i < n; i++) squares[i] = (i - 1) * (i - 1);
  printf("%s %s %d %d\n", day(n), day(n + 1), interpret("1121210"), order(&squares[0], &squares[1]));
}

APART int compare(double a, double b) {
  return (a < b) | !(a >= b) << 1 | (a != b) << 2 | islessgreater(a, b) << 3 | isunordered(a, b) << 4 | !(a > b) << 5;
}

APART int triangle(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += i;
  return sum;
}

static void numbers(int n) {
  union { float real; uint32_t bits; uint8_t bytes[4]; } pun = {n * 0.5f};
  struct Bits bits = {n + 6, -n * 100, 200};
  bool odd = n & 1;
  int product, overflows = __builtin_mul_overflow(n, 1 << 30, &product);
  bits.middle >>= 2;
  printf("%x %d %u %d %u %d %d %d\n", pun.bits, pun.bytes[3], bits.low, bits.middle, bits.high, -odd, overflows, product);
  printf("%d %d %d %d %d\n", compare(n, 4), compare(n, n), compare(NAN, n), abs(-n), triangle(n * 30));
  printf("%u %lu %d %g %d\n", -n / 2u, (unsigned long)(1e19 + n), (int)(-2.9 * n), (double)(uint64_t)-n, -n % 2);
}

static void memory(int n) {
  Point from = {n, n + 1}, to;
  int zeros[3] = {0};
  to = from;
  zeros[1] = to.y;
  packed.b += n;
  printf("%d %d %d %s %x %d", to.x, zeros[1] + zeros[2], *middle + *(int *)as_number, first.next->name, packed.b, packed.c);
  printf(" %d\n", started);
}

int main(void) {
  by_value(seed);
  control(seed);
  numbers(seed);
  memory(seed);
}
