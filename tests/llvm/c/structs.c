#include <stddef.h>
#include <stdio.h>
#include <string.h>

struct bits { unsigned a : 3; int b : 5; unsigned : 0; long long c : 40; _Bool d : 1; unsigned e : 17; };
struct __attribute__((packed)) packed { char c; int i; short s; unsigned long long wide : 53; };
union pun { float f; unsigned u; unsigned char bytes[4]; };
typedef struct { float x, y; } point;
typedef struct { point corner[2]; } box;
typedef struct { char name[24]; int id; } record;
typedef struct { long a; double b; } mixed;
typedef struct { char r, g, b; } colour;
struct node { struct node *next; const char *label; int values[]; };
struct empty {};

static struct node last = {NULL, "last" + 1}, first = {&last, "first"};
static int grid[3][4] = {[1] = {1, 2}, [2][3] = 9}, *corner = &grid[2][3];
static struct bits preset = {5, -7, -123456789012, 1, 99999};

static point add(point a, point b) { return (point){a.x + b.x, a.y + b.y}; }
static box grow(box b) { b.corner[1] = add(b.corner[0], b.corner[1]); return b; }
static record renamed(record r, const char *name) { strcpy(r.name, name); r.id++; return r; }
static mixed swap(mixed m) { return (mixed){m.b, m.a}; }
static colour dim(colour c, struct empty e) { c.g /= 2; return c; }
static double _Complex square(double _Complex z) { return z * z / (z + 1); }

int main(void) {
  struct bits b = preset;
  b.a += 4, b.b -= 10, b.c *= 3, b.d = 2, b.e <<= 1;
  printf("%d %d %lld %d %d %zu\n", b.a, b.b, (long long)b.c, b.d, b.e, sizeof b);
  struct packed p = {1, -2, 3, 1ULL << 52};
  p.wide += p.i;
  printf("%d %d %llx %zu\n", p.i, p.s, (unsigned long long)p.wide, offsetof(struct packed, s));
  union pun u = {.f = -1.5f};
  u.bytes[2] ^= 0x20;
  printf("%x %g\n", u.u, u.f);
  box grown = grow((box){{{1, 2}, {3, 4.5}}});
  record r = {"old", 1}, s = renamed(r, "new");
  mixed m = swap((mixed){3, 4.75});
  printf("%g %g %s %s %d %ld %g\n", grown.corner[1].x, grown.corner[1].y, r.name, s.name, s.id, m.a, m.b);
  printf("%d %g\n", dim((colour){1, 20, 3}, (struct empty){}).g, __imag__ square(__builtin_complex(1.0, 2.0)));
  for (struct node *n = &first; n; n = n->next) puts(n->label);
  printf("%d %td\n", *corner, corner - grid[0]);
  return 0;
}
