/* Four loops around one load, `*scale`, that differ in what stands in the way of hoisting it. */

int weight(int index) __attribute__((pure));

void plain(int *out, int *scale, int n) {
  for (int i = 0; i < n; i++) out[i] = *scale;
}

void restricted(int *restrict out, int *restrict scale, int n) {
  for (int i = 0; i < n; i++) out[i] = *scale;
}

void conditional(int *restrict out, int *restrict scale, int n) {
  for (int i = 0; i < n; i++)
    if (out[i] > 0) out[i] = *scale;
}

int pure_call(int *scale, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += weight(i) * *scale;
  return sum;
}
