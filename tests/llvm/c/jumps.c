#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf back;

/* Memory that only this function knows must be up to date when `setjmp` returns again. */
static int stored(void) {
  int *cell = malloc(sizeof *cell);
  *cell = 1;
  if (setjmp(back)) return *cell;
  *cell = 7;
  longjmp(back, 1);
}

static int *counted;
static void attempt(void) {
  if (!setjmp(back)) ++*counted, longjmp(back, 1);
}

int main(void) {
  int count = 0;
  counted = &count;
  attempt(), attempt();
  printf("%d %d\n", stored(), count);
}
