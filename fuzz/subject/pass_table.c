#include "fuzz/subject/pass_table.h"

#include <ctype.h>

typedef struct {
  const char *name;
  const char *pipelines; // separated by spaces
} PassRow;

// A pass whose word follows from its name, as loop-rotate does from LoopRotate, needs no row.
static const PassRow rows[] = {
    {"AggressiveInstCombine", "aggressive-instcombine"},
    {"AlwaysInliner", "always-inline"},
    {"ArgumentPromotion", "argpromotion"},
    {"CallSiteSplitting", "callsite-splitting"},
    {"ConstantMerge", "constmerge"},
    {"ControlHeightReduction", "chr require<profile-summary>,function(chr)"},
    {"CorrelatedValuePropagation", "correlated-propagation"},
    {"DeadArgumentElimination", "deadargelim"},
    {"EarlyCSE", "early-cse early-cse<memssa>"},
    {"Float2Int", "float2int"},
    {"GlobalOpt", "globalopt"},
    {"IndVarSimplify", "indvars"},
    {"Inliner", "inline"},
    {"InstCombine", "instcombine"},
    {"InstSimplify", "instsimplify"},
    {"LibCallsShrinkWrap", "libcalls-shrinkwrap"},
    {"LICM", "licm loop-mssa(licm)"},
    {"LoopFullUnroll", "loop-unroll-full"},
    {"LoopIdiomRecognize", "loop-idiom"},
    {"LoopInstSimplify", "loop-instsimplify"},
    {"LoopLoadElimination", "loop-load-elim"},
    {"LoopSimplifyCFG", "loop-simplifycfg"},
    {"LoopUnroll", "loop-unroll loop-unroll<O3>"},
    {"LowerExpectIntrinsic", "lower-expect"},
    {"MemCpyOpt", "memcpyopt"},
    {"MergedLoadStoreMotion", "mldst-motion"},
    {"PostOrderFunctionAttrs", "function-attrs"},
    {"Promote", "mem2reg"},
    {"ReversePostOrderFunctionAttrs", "rpo-function-attrs"},
    {"SimpleLoopUnswitch", "simple-loop-unswitch simple-loop-unswitch<nontrivial>"},
    {"SimplifyCFG",
     "simplifycfg simplifycfg<switch-range-to-icmp;hoist-common-insts;sink-common-insts> "
     "simplifycfg<forward-switch-cond;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>"},
    {"TailCallElim", "tailcallelim"},
    {"TypePromotion", "typepromotion"},

    // The code generator's.
    {"CanonicalizeFreezeInstructionsInLoops", "canon-freeze"},
    {"CanonicalizeNaturalLoops", "loop-simplify"},
    {"CodeGenPrepare", "codegenprepare"},
    {"ConstantHoisting", "consthoist"},
    {"ExpandMemcmpToLoadStores", "expand-memcmp"},
    {"ExpandReductionIntrinsics", "expand-reductions"},
    {"LoopStrengthReduce", "loop-reduce"},
    {"LoopStrengthReduction", "loop-reduce"},
    {"MergeContiguousIcmpsIntoAMemcmp", "mergeicmps"},
    {"OptimizeSelects", "select-optimize require<profile-summary>,function(select-optimize)"},
    {"PartiallyInlineCallsToLibraryFunctions", "partially-inline-libcalls"},
    {"RemoveUnreachableBlocksFromTheCFG", "unreachableblockelim"},
    {"ScalarizeMaskedMemoryIntrinsics", "scalarize-masked-mem-intrin"},
    {"SimplifyTheCFG", "simplifycfg"},
};

// By the beginnings of their names.
static const char *const changers_of_events[] = {"AArch64StackTagging",
                                                 "AddressSanitizer",
                                                 "Coro",
                                                 "DataFlowSanitizer",
                                                 "EntryExitInstrumenter",
                                                 "ExceptionHandlingPreparation",
                                                 "ExpandAtomic",
                                                 "GCOVProfiler",
                                                 "HWAddressSanitizer",
                                                 "InstrProfiling",
                                                 "InstrumentFunctionEntry",
                                                 "LoopDataPrefetch",
                                                 "LowerGarbageCollection",
                                                 "MemorySanitizer",
                                                 "ModuleAddressSanitizer",
                                                 "ModuleSanitizerCoverage",
                                                 "PGOInstrumentationGen",
                                                 "PreISelIntrinsicLowering",
                                                 "SafeStack",
                                                 "SanitizerCoverage",
                                                 "ShadowStack",
                                                 "SJLJException",
                                                 "ThreadSanitizer",
                                                 "WindowsExceptionHandling"};

char *pass_name(const char *logged) {
  Buffer name = {0};
  const char *parameters = logged + strcspn(logged, "<"), *start = logged;
  for (const char *at = logged; at < parameters; at++)
    start = starts_with(at, "::") ? at + strlen("::") : start;
  for (const char *at = start; at < parameters && !starts_with(at, " ("); at++)
    if (isalnum((unsigned char)*at) || *at == '_')
      buffer_add_char(&name, at == start || isalnum((unsigned char)at[-1]) || at[-1] == '_'
                                 ? *at
                                 : (char)toupper((unsigned char)*at));
  if (name.count > strlen("Pass") && ends_with(name.items, "Pass"))
    buffer_truncate(&name, name.count - (uint32_t)strlen("Pass"));
  return buffer_release(&name);
}

static const char *listed_pipelines(const char *name) {
  for (const PassRow *row = rows; row < rows + COUNT_OF(rows); row++)
    if (strcmp(row->name, name) == 0)
      return row->pipelines;
  return NULL;
}

// "slp-vectorizer" for SLPVectorizer.
static char *hyphenated(const char *name) {
  Buffer word = {0};
  for (const char *at = name; *at; at++) {
    if (at > name && isupper((unsigned char)*at) && (islower((unsigned char)at[-1]) || islower((unsigned char)at[1])))
      buffer_add_char(&word, '-');
    buffer_add_char(&word, (char)tolower((unsigned char)*at));
  }
  return buffer_release(&word);
}

StringList pass_pipelines(const char *name) {
  StringList pipelines = {0};
  for (const char *at = listed_pipelines(name); at && *at; at += strcspn(at, " "), at += *at != 0)
    vec_push(&pipelines, format_string("%.*s", (int)strcspn(at, " "), at));
  if (!pipelines.count)
    vec_push(&pipelines, hyphenated(name));
  return pipelines;
}

char *pass_word(const char *name) {
  const char *listed = listed_pipelines(name);
  return listed ? format_string("%.*s", (int)strcspn(listed, " "), listed) : hyphenated(name);
}

bool pass_changes_events(const char *name) {
  for (size_t i = 0; i < COUNT_OF(changers_of_events); i++)
    if (starts_with(name, changers_of_events[i]))
      return true;
  return false;
}
