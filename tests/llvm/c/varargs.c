#include <stdarg.h>
#include <stdio.h>

struct pair { int a; double b; };
struct big { long a[5]; char tail; };
struct tiny { char c[3]; };
struct aligned { _Alignas(16) long a[3]; };
struct floats { float x, y, z; };

static void show(const char *kinds, ...) {
  va_list list, again;
  va_start(list, kinds);
  va_copy(again, list);
  for (; *kinds; kinds++) switch (*kinds) {
    case 'i': printf("%d ", va_arg(list, int)); break;
    case 'l': printf("%lld ", va_arg(list, long long)); break;
    case 'd': printf("%g ", va_arg(list, double)); break;
    case 's': printf("%s ", va_arg(list, char *)); break;
    case 'p': { struct pair p = va_arg(list, struct pair); printf("{%d %g} ", p.a, p.b); break; }
    case 'b': { struct big b = va_arg(list, struct big); printf("{%ld %c} ", b.a[4], b.tail); break; }
    case 'a': printf("{%ld} ", va_arg(list, struct aligned).a[2]); break;
    case 't': { struct tiny t = va_arg(list, struct tiny); printf("{%.3s} ", t.c); break; }
    case 'f': { struct floats f = va_arg(list, struct floats); printf("{%g %g %g} ", f.x, f.y, f.z); break; }
  }
  printf("first %d\n", va_arg(again, int));
  va_end(again);
  va_end(list);
}

static int logged(char *to, int skip, const char *format, ...) {
  va_list list;
  va_start(list, format);
  while (skip--) va_arg(list, int);
  int length = to ? vsnprintf(to, 16, format, list) : vprintf(format, list);
  va_end(list);
  return length;
}

int main(void) {
  struct pair p = {1, 2.5};
  struct big b = {{1, 2, 3, 4, 5}, 'z'};
  show("ilds", -1, -1LL << 40, 1.5f, "text");
  show("ipbtfi", 'c', p, b, (struct tiny){"abc"}, (struct floats){1, 2, 3}, 9);
  show("iiiiiiiipdddddddddp", 1, 2, 3, 4, 5, 6, 7, 8, p, 1., 2., 3., 4., 5., 6., 7., 8., 9., p);
  show("iaa", 1, (struct aligned){{2, 3, 4}}, (struct aligned){{5, 6, 7}});
  char text[16];
  int (*through)(char *, int, const char *, ...) = logged;
  through(text, 1, "%d and %s", 1, 2, "more");
  int (*print)(const char *, ...) = printf;
  print("%s\n", text);
  return logged(NULL, 0, "%c%c\n", 'o', 'k');
}
