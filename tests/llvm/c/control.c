#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static int counter(void) { static int calls = 10; return calls++; }
static int twice(int x) { return 2 * x; }
static int negate(int x) { return -x; }
static int (*pick(int which))(int) { static int (*const all[])(int) = {twice, negate, abs}; return all[which]; }
static int old_style();

static int trace(int n, int matrix[n][n]) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int scratch[i + 1];
    scratch[i] = matrix[i][i];
    sum += scratch[i] + sizeof scratch;
  }
  return sum;
}

static void copy(char *to, const char *from, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
    case 0: do { *to++ = *from++;
    case 3: *to++ = *from++;
    case 2: *to++ = *from++;
    case 1: *to++ = *from++; } while (--rounds);
  }
}

static int interpret(const char *code) {
  static void *labels[] = {&&stop, &&increment, &&square};
  int value = 0;
  goto *labels[*code++];
increment: value++; goto *labels[*code++];
square: value *= value; goto *labels[*code++];
stop: return value;
}

static jmp_buf escape;
static void descend(int depth) { char pad[32] = {depth}; if (pad[0] == 5) longjmp(escape, depth); descend(depth + 1); }
static void farewell(void) { printf("farewell %d\n", counter()); }
__attribute__((constructor)) static void early(void) { counter(); }

int main(int argc, char **argv) {
  atexit(farewell);
  int n = argc + 2, matrix[n][n];
  for (int i = 0; i < n * n; i++) matrix[i / n][i % n] = pick(i % 3)(i - 4) + counter();
  char text[8] = "", *stacked = __builtin_alloca(n);
  copy(text, "abcdefg", 6);
  stacked[n - 1] = 1;
  printf("%d %s %d %d %d\n", trace(n, matrix), text, interpret("\1\1\2\1\2"), old_style('a', 2.5f), argv[argc] == NULL);
  int i = 0;
  if (argc) goto inside;
  while (i < 6) { i += 2; inside: printf("%d ", i--), i += 2; }
  switch (i) { case 1 ... 5: puts("low"); default: puts("any"); case 100: break; }
  volatile int landings = 0;
  if (setjmp(escape) < 5) landings++, descend(0);
  printf("%d %d\n", landings, pick(0) == twice);
  exit(42);
}

static int old_style(c, f) char c; float f; { return c + f; }
