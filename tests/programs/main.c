// Encodes an image in each format, decodes it again, and prints hashes of both.
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum { WIDTH = 61, HEIGHT = 47, MAX_CHANNELS = 4, FORMATS = 4 };

typedef struct {
  unsigned char bytes[1 << 16];
  size_t size;
} File;

static void append(void *context, void *data, int size) {
  File *file = context;
  memcpy(file->bytes + file->size, data, (size_t)size);
  file->size += (size_t)size;
}

static int encode(File *file, int format, int channels, const unsigned char *pixels) {
  switch (format) {
  case 0: return stbi_write_png_to_func(append, file, WIDTH, HEIGHT, channels, pixels, 0);
  case 1: return stbi_write_bmp_to_func(append, file, WIDTH, HEIGHT, channels, pixels);
  case 2: return stbi_write_tga_to_func(append, file, WIDTH, HEIGHT, channels, pixels);
  default: return stbi_write_jpg_to_func(append, file, WIDTH, HEIGHT, channels, pixels, 80);
  }
}

int main(void) {
  static unsigned char pixels[WIDTH * HEIGHT * MAX_CHANNELS];
  static File file;
  for (size_t i = 0; i < sizeof pixels; i++)
    pixels[i] = (unsigned char)(i * i / 97 + i % 13);
  for (int run = 0; run < FORMATS * MAX_CHANNELS; run++) {
    int width, height, channels;
    file.size = 0;
    unsigned char *decoded =
        encode(&file, run % FORMATS, run / FORMATS + 1, pixels)
            ? stbi_load_from_memory(file.bytes, (int)file.size, &width, &height, &channels, MAX_CHANNELS)
            : NULL;
    if (!decoded)
      return 1;
    printf("%x %llx %llx\n", XXH32(file.bytes, file.size, 0), (unsigned long long)XXH64(decoded, sizeof pixels, 1),
           (unsigned long long)XXH3_64bits(decoded, sizeof pixels));
    stbi_image_free(decoded);
  }
  return 0;
}
