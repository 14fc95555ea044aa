#include "fuzz/generate/genome.h"

_Static_assert(sizeof(GenomeHeader) == 4 && sizeof(Gene) == 12 && GENE_KIND_COUNT == 24,
               "stored corpora depend on these");

void genome_read(Genome *genome, const void *data, size_t size) {
  genome->header = (GenomeHeader){0};
  size_t head = MIN(size, sizeof genome->header);
  genome->count = (uint32_t)MIN((size - head) / sizeof(Gene), MAX_GENES);
  if (size)
    memcpy(&genome->header, data, head);
  if (genome->count)
    memcpy(genome->genes, (const char *)data + head, genome->count * sizeof(Gene));
  genome->header.version = GENOME_VERSION;
}

size_t genome_write(const Genome *genome, void *data, size_t room) {
  size_t head = MIN(room, sizeof genome->header),
         body = MIN((room - head) / sizeof(Gene), genome->count) * sizeof(Gene);
  memcpy(data, &genome->header, head);
  memcpy((char *)data + head, genome->genes, body);
  return head + body;
}

// By name, so that a new target leaves stored corpora as they are.
const Target *genome_target(const Genome *genome) {
  static const char *const names[] = {"x86_64",  "i386",      "aarch64", "armv7",
                                      "riscv64", "synthetic", "x86_64",  "aarch64"};
  unsigned index = genome->header.target;
  if (index >= FIRST_TARGET_BY_PLACE && index - FIRST_TARGET_BY_PLACE < target_count)
    return &targets[index - FIRST_TARGET_BY_PLACE];
  return target_named(names[index % COUNT_OF(names)]);
}

static void add_global(Module *module, const char *name, uint64_t size, bool dso_local) {
  Global global = {.name = pool_string(module->pool, name), .size = size, .align_log2 = 4, .dso_local = dso_local};
  char *line = format_string("%s = %sglobal [%llu x i8] zeroinitializer, align 16", name, dso_local ? "dso_local " : "",
                             (unsigned long long)size);
  map_put(&module->entities, global.name, pool_string(module->pool, line));
  vec_push(&module->globals, global);
  free(line);
}

Module *generated_module(Pool *pool, const Target *target) {
  Module *module = module_new(pool);
  target_configure(module, target);
  add_global(module, "@g", 4096, true);
  add_global(module, "@h", 256, true);
  add_global(module, "@far", 4096, false);
  return module;
}
