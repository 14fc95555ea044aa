// Seeds. IR goes whole to a subject that runs a pass, and is encoded as genomes for any other. Anything else is taken
// for a fuzzer's input.
#include "fuzz/campaign/campaign.h"

#include "engine/llvm/reader.h"
#include "engine/support/file.h"
#include "fuzz/campaign/family.h"

#include <stdio.h>

enum { MAX_FOLDER_DEPTH = 32 };

static bool keep_genome(SharedStats *stats, const Genome *genome) {
  return stats_keep(stats, "corpus", "", stats->input, genome_write(genome, stats->input, sizeof stats->input));
}

// libFuzzer reads only the corpus.
static bool add_whole_functions(Campaign *campaign, Reader *reader, const char *path) {
  StringList inputs = {0};
  Error error;
  bool kept = true;
  if (campaign->options.fuzzer == FUZZER_BUILTIN)
    vec_push(&campaign->seed_files, copy_string(path));
  else if (!seed_file_read(&inputs, reader, path, false, &error))
    fprintf(stderr, "widen: %s: skipped as a seed: %s\n", path, error.message);
  VEC_EACH (input, &inputs)
    kept = kept && stats_keep(campaign->workers[0].stats, "corpus", "", *input, strlen(*input));
  string_list_free(&inputs);
  return kept;
}

static bool add_seed(Campaign *campaign, Reader *reader, const char *path) {
  SharedStats *stats = campaign->workers[0].stats;
  bool is_ir = ends_with(path, ".ll") || ends_with(path, ".bc");
  if (is_ir && campaign->options.subject.kind->runs_pass)
    return add_whole_functions(campaign, reader, path);
  Buffer contents = {0};
  Genomes genomes = {0};
  Pool pool = {0};
  Error error = {0};
  bool was_read = file_read(path, &contents, &error), is_whole = is_sketch(contents.items, contents.count);
  Module *module = was_read && is_ir ? reader_read(reader, &pool, contents.items, contents.count, &error) : NULL;
  if (module)
    VEC_EACH (f, &module->functions)
      genome_encode(*f, &genomes);
  if (was_read && !is_ir && !is_whole && contents.count <= MAX_GENOME_BYTES) {
    vec_extend(&genomes, 1);
    genome_read(genomes.items, contents.items, contents.count);
  }
  // LLVM's own tests include many that are meant not to parse.
  if (!was_read || (is_ir && !module))
    fprintf(stderr, "widen: %s: skipped as a seed: %s\n", path, error.message);
  bool kept = !is_whole || is_ir || stats_keep(stats, "corpus", "", contents.items, contents.count);
  VEC_EACH (genome, &genomes)
    kept = kept && keep_genome(stats, genome);
  module_free(module);
  pool_free(&pool);
  vec_free(&genomes);
  vec_free(&contents);
  return kept;
}

static bool add_seeds_under(Campaign *campaign, Reader *reader, const char *path, unsigned depth) {
  SharedStats *stats = campaign->workers[0].stats;
  if (!file_exists(path) && !depth)
    return fail(&stats->error, "%s: no such file or folder of seeds", path);
  if (!is_folder(path))
    return add_seed(campaign, reader, path);
  StringList entries = {0};
  bool added = depth > MAX_FOLDER_DEPTH || folder_list(path, &entries, &stats->error);
  VEC_EACH (entry, &entries)
    added = added && add_seeds_under(campaign, reader, *entry, depth + 1);
  string_list_free(&entries);
  return added;
}

bool corpus_add_seeds(Campaign *campaign) {
  SharedStats *stats = campaign->workers[0].stats;
  Reader reader = {0};
  bool added = keep_genome(stats, &(Genome){.header.version = GENOME_VERSION}); // AFL++ will not start from nothing
  VEC_EACH (path, &campaign->options.seeds)
    added = added && add_seeds_under(campaign, &reader, *path, 0);
  reader_close(&reader);
  if (!added)
    campaign->error = stats->error;
  return added;
}
