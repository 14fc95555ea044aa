// No damaged machine function is proved if running its exact form shows it wrong. That tests the steps which weaken a
// function for its proof. MIR_SEED and MIR_FUNCTIONS give a longer run.
#include "fuzz/generate/genome.h"
#include "fuzz/subject/mir_check.h"
#include "fuzz/subject/subject.h"

#include "tests/unit/unit.h"

#include <ctype.h>
#include <stdio.h>

enum { DAMAGES = 6, TRIES = 200 };

// Where the first is found, the second takes its place, and the other way round.
static const char *const swaps[][2] = {{"ZEXT", "SEXT"},
                                       {"G_ZEXT ", "G_ANYEXT "},
                                       {"G_LSHR", "G_ASHR"},
                                       {"G_AND", "G_OR"},
                                       {"G_ADD", "G_SUB"},
                                       {"G_UDIV", "G_SDIV"},
                                       {"G_ZEXTLOAD", "G_LOAD"},
                                       {"SRL", "SRA"},
                                       {"LBU", "LB"},
                                       {" LB", " LH"},
                                       {" SB ", " SH "},
                                       {"ADDW", "ADD"},
                                       {"ADDIW", "ADDI"},
                                       {"SLLIW", "SLLI"},
                                       {" OR ", " ADD "},
                                       {"BEQ", "BNE"},
                                       {"BLTU", "BLT"},
                                       {"MOVZX", "MOVSX"},
                                       {"SHR", "SAR"},
                                       {"MOV32rr", "COPY"},
                                       {"(s8)", "(s16)"},
                                       {"(s16)", "(s32)"},
                                       {", align 1", ""},
                                       {")\n", ", align 4)\n"},
                                       {" = ", " = nsw "},
                                       {" = ", " = nuw "},
                                       {" = ", " = exact "},
                                       {" = ", " = disjoint "},
                                       {"= G_PTR_ADD", "= inbounds G_PTR_ADD"},
                                       {"(load", "(dereferenceable load"}};

static uint64_t setting(const char *name, uint64_t otherwise) {
  const char *text = getenv(name);
  return text ? strtoull(text, NULL, 10) : otherwise;
}

// A number changes, be it a register, an immediate or an offset; or a word does; or two lines change places, or one
// goes.
static char *damaged(const char *document, Random *random) {
  const char *body = strstr(document, "\nbody:");
  for (unsigned tries = 0; tries < TRIES; tries++) {
    const char *at = body + random_below(random, (uint32_t)strlen(body)), *const *swap = ONE_OF(swaps, random);
    unsigned kind = random_below(random, 10), way = random_below(random, 2);
    const char *found = kind < 4 ? strpbrk(at, "0123456789") : kind < 8 ? strstr(at, swap[way]) : strchr(at, '\n');
    if (!found)
      continue;
    int before = (int)(found - document);
    char *end;
    if (kind < 4 && !isalnum((unsigned char)found[-1])) {
      unsigned long long number = strtoull(found, &end, 10);
      return format_string("%.*s%llu%s", before, document, way ? number + 1 : number / 2, end);
    }
    if (kind >= 4 && kind < 8 && *swap[way])
      return format_string("%.*s%s%s", before, document, swap[!way], found + strlen(swap[way]));
    const char *second = kind >= 8 ? strchr(found + 1, '\n') : NULL, *rest = second ? strchr(second + 1, '\n') : NULL;
    if (rest)
      return format_string("%.*s%.*s%.*s%s", before, document, (int)(rest - second), second,
                           kind == 8 ? (int)(second - found) : 0, found, rest);
  }
  return copy_string(document);
}

typedef struct {
  unsigned proved, refuted;
} Counts;

static void check_damaged(Checker *checker, const SubjectOutput *output, LiftRequest like, Random *random,
                          Counts *counts) {
  char *document = damaged(output->machine_ir, random);
  MirCheck c;
  Outcome outcome = {0};
  mir_check(&c, checker, output->given, document, like);
  if (c.outcome.verdict == VERDICT_PROVED && check_refutes_by_running(checker, c.source, c.exact.function, &outcome)) {
    print_error("this is proved, but running refutes it (%s):\n", reason_name(outcome.reason));
    fputs(strstr(document, "body:"), stderr);
    fail_msg("@%s", ir_text(output->given, output->given->name));
  }
  counts->proved += c.outcome.verdict == VERDICT_PROVED;
  counts->refuted += c.outcome.verdict == VERDICT_REFUTED;
  mir_check_free(&c);
  free(document);
}

static void damage(const char *target, MirStage stage) {
  enum { SMALL_BUDGET = 100000, DEFAULT_FUNCTIONS = 60 };
  Checker *checker = checker_new((CheckOptions){.budget = SMALL_BUDGET, .terse = true, .iterations = 2});
  Random random = {setting("MIR_SEED", 1)};
  Pool pool = {0};
  Module *module = generated_module(&pool, target_named(target));
  for (uint64_t i = 0; i < setting("MIR_FUNCTIONS", DEFAULT_FUNCTIONS); i++) {
    Genome genome;
    char *name = format_string("f%llu", (unsigned long long)i);
    genome_invent(&genome, &random);
    vec_push(&module->functions, genome_decode(&genome, module, name, (Dialect){.runnable = true, .scalar = true}));
    free(name);
  }
  Subject subject;
  Counts counts = {0};
  assert_true(
      subject_open(&subject, &(SubjectOptions){.kind = &mir_subject, .program = "llc-22", .mir = stage}, checker));
  assert_true(subject_transform(&subject, module->functions.items, module->functions.count, false));
  VEC_EACH (output, &subject.outputs)
    for (unsigned i = 0; output->machine_ir && i < DAMAGES; i++)
      check_damaged(checker, output, (LiftRequest){.stage = stage, .llvm_version = subject.version}, &random, &counts);
  print_message("%s, %s: %u proved and %u refuted\n", mir_stage_name(stage), target, counts.proved, counts.refuted);
  assert_true(counts.proved > module->functions.count / 2 && counts.refuted > module->functions.count / 2);
  subject_close(&subject);
  module_free(module);
  pool_free(&pool);
  checker_free(checker);
}

static void damaged_functions_are_not_proved(void **state) {
  (void)state;
  damage("aarch64", MIR_LEGALIZER);
  damage("riscv64", MIR_LEGALIZER);
  damage("riscv64", MIR_ISEL);
  damage("x86_64", MIR_ISEL);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_functions_are_not_proved)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
