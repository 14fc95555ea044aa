// Seeds: IR is encoded as genomes, and anything else is taken for a fuzzer's input.
#include "fuzz/campaign/campaign.h"

#include "engine/llvm/reader.h"
#include "engine/support/file.h"

#include <stdio.h>

enum { MAX_FOLDER_DEPTH = 32 };

static bool keep_genome(SharedStats *stats, const Genome *genome) {
  return stats_keep(stats, "corpus", "", stats->input, genome_write(genome, stats->input, sizeof stats->input));
}

static bool add_seed(SharedStats *stats, Reader *reader, const char *path) {
  Buffer contents = {0};
  Genomes genomes = {0};
  Pool pool = {0};
  Error error = {0};
  bool is_ir = ends_with(path, ".ll") || ends_with(path, ".bc"), was_read = file_read(path, &contents, &error);
  Module *module = was_read && is_ir ? reader_read(reader, &pool, contents.items, contents.count, &error) : NULL;
  if (module)
    VEC_EACH (f, &module->functions)
      genome_encode(*f, &genomes);
  if (was_read && !is_ir && contents.count <= MAX_GENOME_BYTES) {
    vec_extend(&genomes, 1);
    genome_read(genomes.items, contents.items, contents.count);
  }
  // LLVM's own tests include many that are meant not to parse.
  if (!was_read || (is_ir && !module))
    fprintf(stderr, "widen: %s: skipped as a seed: %s\n", path, error.message);
  bool kept = true;
  VEC_EACH (genome, &genomes)
    kept = kept && keep_genome(stats, genome);
  module_free(module);
  pool_free(&pool);
  vec_free(&genomes);
  vec_free(&contents);
  return kept;
}

static bool add_seeds_under(SharedStats *stats, Reader *reader, const char *path, unsigned depth) {
  if (!file_exists(path) && !depth)
    return fail(&stats->error, "%s: no such file or folder of seeds", path);
  if (!is_folder(path))
    return add_seed(stats, reader, path);
  StringList entries = {0};
  bool added = depth > MAX_FOLDER_DEPTH || folder_list(path, &entries, &stats->error);
  VEC_EACH (entry, &entries)
    added = added && add_seeds_under(stats, reader, *entry, depth + 1);
  string_list_free(&entries);
  return added;
}

bool corpus_add_seeds(Campaign *campaign) {
  SharedStats *stats = campaign->workers[0].stats;
  Reader reader = {0};
  bool added = keep_genome(stats, &(Genome){.header.version = GENOME_VERSION}); // AFL++ will not start from nothing
  VEC_EACH (path, &campaign->options.seeds)
    added = added && add_seeds_under(stats, &reader, *path, 0);
  reader_close(&reader);
  if (!added)
    campaign->error = stats->error;
  return added;
}
