// Seeds: IR is encoded as genomes, and anything else is taken for a fuzzer's input.
#include "fuzz/campaign/campaign.h"

#include "engine/llvm/reader.h"
#include "engine/support/file.h"

#include <stdio.h>

enum { MAX_FOLDER_DEPTH = 32 };

static bool keep_genome(Board *board, const Genome *genome) {
  return board_keep(board, "corpus", "", board->input, genome_write(genome, board->input, sizeof board->input));
}

static bool add_seed(Board *board, Reader *reader, const char *path) {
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
    kept = kept && keep_genome(board, genome);
  module_free(module);
  pool_free(&pool);
  vec_free(&genomes);
  vec_free(&contents);
  return kept;
}

static bool add_seeds_under(Board *board, Reader *reader, const char *path, unsigned depth) {
  if (!file_exists(path) && !depth)
    return fail(&board->error, "%s: no such file or folder of seeds", path);
  if (!is_folder(path))
    return add_seed(board, reader, path);
  StringList entries = {0};
  bool added = depth > MAX_FOLDER_DEPTH || folder_list(path, &entries, &board->error);
  VEC_EACH (entry, &entries)
    added = added && add_seeds_under(board, reader, *entry, depth + 1);
  string_list_free(&entries);
  return added;
}

bool corpus_add_seeds(Campaign *campaign) {
  Board *board = campaign->workers[0].board;
  Reader reader = {0};
  bool added = keep_genome(board, &(Genome){.header.version = GENOME_VERSION}); // AFL++ will not start from nothing
  VEC_EACH (path, &campaign->options.seeds)
    added = added && add_seeds_under(board, &reader, *path, 0);
  reader_close(&reader);
  if (!added)
    campaign->error = board->error;
  return added;
}
