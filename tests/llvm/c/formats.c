#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <wchar.h>

int main(void) {
  const char *ints[] = {"%d", "%5d", "%-5d|", "%05d", "%+d", "% d", "%.3d", "%8.3d", "%08.3d", "%.0d", "%u",
                        "%x", "%#X", "%#010x", "%o", "%#o", "%#.0o", "%hhd", "%hhu", "%hd", "%hx", "%-+6i|"};
  int whole[] = {0, 7, -42, 70000, INT_MIN};
  for (size_t f = 0; f < sizeof ints / sizeof *ints; f++, putchar('\n'))
    for (int i = 0; i < 5; i++) printf(ints[f], whole[i]), putchar(' ');
  const char *floats[] = {"%f", "%.0f", "%#.0f", "%10.2f", "%-10.1f|", "%+010.3f", "%e", "%.0E", "%#.0e", "%g",
                          "%.1g", "%#g", "%.17g", "%G", "%a", "%.2a", "%.0a", "%A", "%08F", "%.30f"};
  double real[] = {0, -0.0, 0.5, 2.5, -1.005, 9999.995, 1e-5, 123456789e10, DBL_MIN / 8, INFINITY, NAN};
  for (size_t f = 0; f < sizeof floats / sizeof *floats; f++, putchar('\n'))
    for (int i = 0; i < 11; i++) printf(floats[f], real[i]), putchar(' ');
  printf("%lld %llu %lx %zu %td %jd\n", LLONG_MIN, ULLONG_MAX, -1L, sizeof(int), (ptrdiff_t)-3, (intmax_t)9);
  printf("[%*d] [%*d] [%.*s] [%.*f] [%5c] [%-4s] %% %p\n", 4, 1, -4, 1, 2, "abc", -1, 1.0, 'x', "é", NULL);
  char unended[3] = {'a', 'b', 'c'}, buffer[8];
  int written, wanted = snprintf(buffer, sizeof buffer, "%.3s%n-%d", unended, &written, 123456);
  printf("%s %d %d %d\n", buffer, written, wanted, snprintf(NULL, 0, "%f", DBL_MAX));
  wchar_t wide[] = L"wide";
  printf("%ls %lc %zu %x\n", wide, L'w', wcslen(wide), (unsigned)L"é€"[1]);
  putchar(0xc3), putchar(0xa9), putchar(0xff), puts("\x80 stray");
  fprintf(stderr, "to %s\n", "stderr");
  return 3;
}
