// The test puts stb_image.h and the array `png` before this.
int main(void) {
  int width, height, channels;
  unsigned char *pixels = stbi_load_from_memory(png, sizeof png, &width, &height, &channels, 4);
  if (!pixels) return puts(stbi_failure_reason());
  unsigned hash = 0;
  for (int i = 0; i < 4 * width * height; i++) hash = hash * 31 + pixels[i];
  printf("%d x %d, %d channels, hash %08x\n", width, height, channels, hash);
  stbi_image_free(pixels);
  return 0;
}
