#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

struct item { int key; char tag; };
static int by_key(const void *a, const void *b) { return ((struct item *)a)->key - ((struct item *)b)->key; }
static int sign(int x) { return (x > 0) - (x < 0); }

static void strings(void) {
  char text[40] = "one, two,,three", *copy = strdup(text), padded[6];
  for (char *word = strtok(copy, ", "); word; word = strtok(NULL, ", ")) printf("<%s>", word);
  strncat(strcat(text, "!"), "abc", 2);
  memmove(text + 1, text, 5);
  strncpy(padded, "ab", sizeof padded);
  printf("%s %zu %s %s %s %s %d\n", text, strlen(text), strchr(text, ','), strrchr(text, ','), strstr(text, "th"), strpbrk(text, "w!"), padded[5]);
  printf("%zu %zu %d %d %d %d %d %d\n", strspn(text, "one"), strcspn(text, "t"), sign(strcmp(text, copy)), strncmp(text, copy, 1),
         strcasecmp(padded, "AB"), sign(memcmp(text, "\xff", 1)), !memchr(text, '!', 4), !*strchr(text, 0));
  free(copy);
  unsigned hash = 0;
  for (int c = EOF; c < 256; c++)
    hash = hash * 31 + !!isalpha(c) + 2 * !!isdigit(c) + 3 * !!isspace(c) + 5 * !!ispunct(c) + 7 * !!(isupper)(c) + 11 * !!isxdigit(c) + toupper(c) - tolower(c);
  printf("%u\n", hash);
}

static void numbers(void) {
  const char *texts[] = {" -12abc", "0x1fz", "077", "+", "99999999999999999999", "1.5e3x", ".5e", "-inf", "0x1.8p-2p"};
  for (int i = 0; i < 9; i++) {
    char *end;
    errno = 0;
    long whole = strtol(texts[i], &end, 0);
    printf("%ld [%s] %d %lu", whole, end, errno == ERANGE, strtoul(texts[i], NULL, 16));
    double real = strtod(texts[i], &end);
    printf(" %g [%s]\n", real, end);
  }
  int a, b, used;
  float f;
  char word[8], set[8], letter;
  int fields = sscanf("12 x=0x1f 2.5 hello-ab]c!", "%d x=%i %f %5s%c%[]a-c]%n", &a, &b, &f, word, &letter, set, &used);
  printf("%d %d %d %g %s %c %s %d %d %d\n", fields, a, b, f, word, letter, set, used, sscanf(" ", "%d", &a), sscanf("x", "%d", &a));
}

static void sorting(void) {
  struct item *items = NULL;
  for (int count = 0; count < 12; count++) {
    items = realloc(items, (count + 1) * sizeof *items);
    items[count] = (struct item){count * 7 % 5, 'a' + count};
    qsort(items, count + 1, sizeof *items, by_key);
  }
  for (int i = 0; i < 12; i++) putchar(items[i].tag);
  for (struct item key = {-1}; key.key < 6; key.key++) printf(" %d", !!bsearch(&key, items, 12, sizeof key, by_key));
  assert(((char *)calloc(3, 5))[14] == 0);
}

static void files(void) {
  FILE *file = fopen("notes.txt", "w");
  fprintf(file, "first %d\n", 1), fwrite("second\n", 1, 7, file), fclose(file);
  file = fopen("notes.txt", "a"), fputs("3 4", file), fclose(file);
  file = fopen("notes.txt", "r");
  char line[6];
  while (fgets(line, sizeof line, file)) printf("[%s]", line);
  int ended = feof(file), a, b;
  fseek(file, -3, SEEK_END), ungetc(fgetc(file), file), fscanf(file, "%d%d", &a, &b);
  printf("%d %d %ld %d", ended, a + b, ftell(file), getc(file));
  char *whole = NULL;
  size_t room;
  for (rewind(file); getline(&whole, &room, file) > 0;) printf("(%s)", whole);
  rewind(file);
  printf(" %zu %d\n", fread(line, 2, 3, file), getchar());
  fclose(file), remove("notes.txt");
  if (!fopen("notes.txt", "r")) perror("notes.txt");
}

static void moved_files(void) {
  FILE *file = fopen("old.txt", "w");
  fputs("abc", file), rename("old.txt", "new.txt");
  file = freopen("new.txt", "r", file);
  fpos_t start;
  fgetpos(file, &start), getc(file), ungetc('z', file), putchar(getc(file));
  fsetpos(file, &start), putchar(getc(file));
  printf(" %ld %d\n", (long)ftello(file), fileno(stderr));
  fclose(file), remove("new.txt");
}

static void rarer_strings(void) {
  char *text, small[8];
  asprintf(&text, "%d,,%s", 3, "ab");
  for (char *rest = text, *field; (field = strsep(&rest, ","));) printf("[%s]", field);
  __builtin___sprintf_chk(small, 1, sizeof small, "%d", 12);
  puts(__builtin___strcat_chk(small, text, sizeof small));
  puts(memrchr("a/b/c", small[0] - 2, 4));
  volatile union { int whole; float real; } from = {-1}, to;
  to.real = from.real, printf("%x", to.whole);
  from.whole = 0x7f800001, to.real = from.real, printf(" %x\n", to.whole);
  wchar_t wide[8];
  wcscat(wcscpy(wide, L"ab"), L"cd");
  printf("%ls %d %d\n", wcschr(wide, 'c'), sign(wcscmp(wide, L"ab\x100")), wcsncmp(wide, L"abx", 2));
}

/* Its neighbours can be read, though the wide members cannot. */
struct { int before; long double real; __int128 whole; int after; } mixed = {1, -2.5L, -3, 4};

static void unusual_data(void) {
  for (volatile unsigned char *at = (void *)&mixed; at < (unsigned char *)(&mixed + 1); at++) printf("%x", *at);
  jmp_buf buffer, saved;
  if (setjmp(buffer)) return (void)puts(" outer");
  memcpy(saved, buffer, sizeof buffer);
  if (!setjmp(buffer)) longjmp(saved, 1);
}

int main(void) { strings(), numbers(), sorting(), files(), moved_files(), rarer_strings(), unusual_data(); }
