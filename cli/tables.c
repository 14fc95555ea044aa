// The commands and their options.
#include "cli/options.h"

const CommandInfo command_table[COMMAND_COUNT] = {
    {"blame", "FILE... [-- COMPILER FLAGS]", "check each step of a real build, and name the pass that goes wrong",
     "A FILE is C, C++, .ll or .bc. It goes through the pipeline that the flags ask for, -O2 by default, and then the "
     "code generator's IR passes. Unless told otherwise, each step has a --budget of 500000 and a --timeout of 2 "
     "seconds of processor time.",
     command_blame},
    {"check", "FILE...", "run the subject on every function, and check what it does",
     "A FILE is .ll or .bc, - for standard input, or a folder of them. For the engine, each commit and each rollback "
     "is checked.",
     command_check},
    {"opt", "FILE -o OUT", "promote a module with the engine, keeping only what is proved",
     "OUT is written as bitcode if it ends in .bc. A function with a commit that is not proved stays as it was.",
     command_opt},
    {"prove", "FILE...", "check that @tgt refines @src",
     "Pairs are @src and @tgt, with any common suffix. Given two files with no such pair, their functions are paired "
     "by name.",
     command_prove},
    {"rules", "[FILE...]", "prove rewrites whose widths are symbolic",
     "A rule is a pair with placeholder types such as iN and iW, and a line \"; widths: N < W\". A constant may be "
     "an expression such as N-1, mask(N) or signbit. The result says whether it holds for every width. With no FILE, "
     "the engine's own rules are proved.",
     command_rules},
    {"generalize", "PAIR -o RULE", "turn a right pair into a rule",
     "PAIR is a file with @src and @tgt, or two modules with a function of the same name. The widths become letters "
     "and the constants arguments, under the weakest precondition that is found and proved.",
     command_generalize},
    {"run", "FILE [--fn NAME] ARG...", "interpret a function, showing poison and undefined behaviour",
     "An ARG is a number, true, false, poison, null, a vector such as 1,2,poison, or for a pointer the bytes of its "
     "object: bytes:0a0b0c or zeroes:64, with an optional +OFFSET.",
     command_run_function},
    {"fuzz", "--out DIR", "run a campaign",
     "The campaign resumes if DIR holds one. It runs until Ctrl-C unless --time or --runs is given.", command_fuzz},
    {"reduce", "FILE -o OUT", "shrink an input on which the subject fails, or a wrong pair",
     "FILE may also be a fuzzer's raw input. OUT always holds the best result so far.", command_reduce},
    {"interesting", "FILE", "exit 0 while the failure is there, for llvm-reduce and C-Vise",
     "The exit status is 1 if it is not, and 2 if FILE cannot be read.", command_interesting},
    {"keep", "FINDING -o DIR", "turn a finding into a regression test",
     "FINDING is a folder of a campaign's findings/. With --lit, the test is run, and refused unless it fails; --opt "
     "or --llc names the program for that, if it is not the finding's own.",
     command_keep},
    {"merge", "DIR... --out DIR", "join campaigns", "Merging again changes nothing. Shards that are missing are named.",
     command_merge},
    {"report", "DIR", "write DIR/report.html", "The page needs no other file and no network.", command_report},
    {"help", "[COMMAND | man | bash]", "describe a command, or print the man page or the bash completion", "",
     command_help},
};

enum {
  BLAME = 1 << COMMAND_BLAME,
  CHECK = 1 << COMMAND_CHECK,
  OPT = 1 << COMMAND_OPT,
  PROVE = 1 << COMMAND_PROVE,
  RULES = 1 << COMMAND_RULES,
  GENERALIZE = 1 << COMMAND_GENERALIZE,
  RUN = 1 << COMMAND_RUN,
  FUZZ = 1 << COMMAND_FUZZ,
  REDUCE = 1 << COMMAND_REDUCE,
  INTERESTING = 1 << COMMAND_INTERESTING,
  KEEP = 1 << COMMAND_KEEP,
  MERGE = 1 << COMMAND_MERGE,
  SUBJECT = CHECK | FUZZ | REDUCE | INTERESTING,
  ENGINE = SUBJECT | OPT,
  CHECKER = BLAME | ENGINE | PROVE | RULES,
  ALL = (1 << COMMAND_COUNT) - 1,
};

// What follows the field is the commands, the help and, if there is one, the list of values.
#define ROW(word, value, place, type, ...)                                                                             \
  {.name = word, .placeholder = value, .offset = place, .kind = type, __VA_ARGS__}
#define FLAG(name, field, ...) ROW(name, NULL, offsetof(Options, field), OPTION_FLAG, __VA_ARGS__)
#define TEXT(name, value, field, ...) ROW(name, value, offsetof(Options, field), OPTION_TEXT, __VA_ARGS__)
#define LIST(name, value, field, ...) ROW(name, value, offsetof(Options, field), OPTION_LIST, __VA_ARGS__)
#define PERCENT(name, field, ...) ROW(name, "PERCENT", offsetof(Options, field), OPTION_PERCENT, __VA_ARGS__)
#define NUMBER(name, value, field, ...) ROW(name, value, offsetof(Options, field), OPTION_NUMBER, __VA_ARGS__)
#define CHOICE(name, value, ...) ROW(name, value, offsetof(Options, subjects), OPTION_SUBJECT, __VA_ARGS__)

static char *every_target(void) { return target_names(true, ", "); }

const OptionInfo option_table[] = {
    TEXT("-o", "OUT", output, BLAME | OPT | GENERALIZE | REDUCE | KEEP | FUZZ | MERGE, "where to write"),
    TEXT("--out", "OUT", output, BLAME | OPT | GENERALIZE | REDUCE | KEEP | FUZZ | MERGE, "the same as -o"),
    TEXT("--fn", "NAME", function, BLAME | CHECK | PROVE | GENERALIZE | RUN | REDUCE | INTERESTING,
         "only this function"),
    FLAG("-S", text, OPT, "write text, whatever OUT is called"),
    FLAG("--lit", lit, KEEP, "write a lit and FileCheck test for LLVM's tree"),
    TEXT("--reason", "REASON", reason, REDUCE | INTERESTING, "only a failure with this reason counts"),
    TEXT("--cause", "TEXT", cause, REDUCE | INTERESTING, "only a failure whose cause contains TEXT counts"),
    CHOICE("--test", "SCRIPT", REDUCE, "the subject is SCRIPT FILE, which exits 0 while the failure is there"),
    NUMBER("--steps", "N", steps, RUN, "give up after N instructions (default 1000000)"),
    FLAG("--suggest", suggest, PROVE, "say what would make a wrong pair right, and which flags a right one may have"),
    FLAG("--every-width", every_width, RULES, "a rule that is proved only at the widths tried is unknown"),
    FLAG("--all-widths", all_widths, RULES, "try every combination, even of a rule that is proved for every width"),
    TEXT("--widths", "LIST", widths, RULES, "only these widths, separated by commas"),

    TEXT("-p", "DATABASE", database, BLAME, "take files and flags from this compile_commands.json, or its folder's"),
    TEXT("--cc", "PROGRAM", compiler, BLAME, "the clang that turns C and C++ into IR (default: the linked LLVM's)"),
    FLAG("--no-codegen", no_codegen, BLAME, "leave out the code generator's IR passes"),
    FLAG("--all-steps", all_steps, BLAME, "print every step, and not only those that fail"),

    TEXT("--fuzzer", "NAME", fuzzer, FUZZ,
         "libfuzzer (default), afl, or builtin (for LLVM, unless it or the plugin is instrumented)"),
    TEXT("--harness", "NAME", harness, FUZZ,
         "engine (default), transaction, semantics, paranoid, roundtrip, boundary, optimizer or values"),
    NUMBER("--time", "SECONDS", time, FUZZ, "stop after this long"),
    NUMBER("--runs", "N", runs, FUZZ, "stop after N inputs"),
    NUMBER("--max-findings", "N", max_findings, FUZZ, "stop at N new findings"),
    NUMBER("--seed", "N", seed, FUZZ, "with --runs and one job, repeats a run"),
    LIST("--corpus", "DIR", corpora, FUZZ, "more seeds: IR files or fuzzer inputs; may be repeated"),
    FLAG("--no-seeds", no_seeds, FUZZ, "leave out the seeds that come with widen"),
    FLAG("--fixed-options", fixed_options, FUZZ, "give LLVM no option, CPU or feature but those of --arg"),
    TEXT("--focus", "RULE", focus, FUZZ, "steer towards a rule such as E5, and fail if it never commits"),
    TEXT("--shard", "I/N", shard, FUZZ, "this is shard I of N, counted from 0"),
    TEXT("--exchange", "DIR", exchange, FUZZ, "trade inputs with other campaigns through DIR"),
    FLAG("--no-sanitizers", no_sanitizers, FUZZ, "libFuzzer without ASan and UBSan: faster"),
    FLAG("--list-plants", list_plants, FUZZ, "list the planted faults"),

    CHOICE("--llvm", NULL, BLAME | SUBJECT, "the subject is the linked LLVM"),
    CHOICE("--opt", "PROGRAM", BLAME | SUBJECT | KEEP,
           "the subject is this opt; a finding is also tried on any further ones"),
    CHOICE("--llc", "PROGRAM", BLAME | SUBJECT | KEEP, "the subject is this llc, whose code is run"),
    TEXT("--mir", "STAGE", mir, BLAME | SUBJECT, "stop that llc after legalizer or isel, and prove its machine IR"),
    TEXT("--pass", "PIPELINE", pass, BLAME | SUBJECT,
         "codegenprepare (default, but for blame), typepromotion, or any pipeline"),
    TEXT("--plugin", "FILE", plugin, BLAME | SUBJECT,
         "load this pass plugin, in the linked LLVM unless --opt is given"),
    FLAG("--run-lines", run_lines, CHECK, "run the passes and options of each RUN line that calls opt"),
    LIST("--arg", "WORD", arguments, BLAME | SUBJECT, "passed to LLVM as one word; may be repeated"),
    TEXT("--baseline", "PROGRAM", baseline, SUBJECT, "report only what this unpatched build does not also do"),
    NUMBER("--hang", "SECONDS", hang_seconds, BLAME | SUBJECT, "how long LLVM may take on a small input (default 4)"),
    NUMBER("--memory", "MEGABYTES", megabytes, BLAME | SUBJECT, "how much memory the subject may hold (default 4096)"),
    TEXT("--known", "FILE", known, BLAME | CHECK | FUZZ,
         "causes or finding ids, one on each line, that do not fail the run"),
    TEXT("--passes", "LIST", passes, ENGINE, "the engine's drivers: address, extload, address-type, vector, dag, all"),
    FLAG("--stress", stress, ENGINE, "the engine ignores profitability"),
    FLAG("--lower", lower, SUBJECT, "the dag driver ends by lowering to ordinary IR, as it does for opt"),
    FLAG("--exercise", exercise, SUBJECT, "first make and roll back random actions on the raw transaction"),
    TEXT("--plant", "NAME", plant, ENGINE, "switch on a planted fault"),
    FLAG("--trace", trace, CHECK | OPT | RUN, "print each step"),
    FLAG("--coverage", coverage, CHECK | OPT, "count how often each rule and decision point is reached"),

    FLAG("--quick", quick, CHECKER, "trust widen's own rewriting, and do not have Z3 confirm the engine's commits"),
    FLAG("--confirm", confirm, CHECKER, "have Z3 confirm every proof, and not only the engine's commits"),
    TEXT("--certificate", "DIR", certificate, BLAME | CHECK | OPT | PROVE | RULES,
         "confirm every proof, and write what it rests on as SMT-LIB files"),
    FLAG("--paranoid", paranoid, CHECKER, "give Z3 whole functions, with no rewriting and no cache"),
    FLAG("--equivalent", equivalent, CHECK | PROVE | RULES | REDUCE | INTERESTING,
         "ask for refinement in both directions"),
    FLAG("--undef-inputs", undef_inputs, BLAME | CHECK | PROVE | RULES | REDUCE | INTERESTING,
         "let arguments be undef, as alive-tv does by default"),
    NUMBER("--budget", "UNITS", budget, CHECKER | GENERALIZE,
           "Z3's work for one query (default 30000000, some seconds)"),
    NUMBER("--timeout", "SECONDS", timeout, BLAME | CHECK | OPT | PROVE | RULES | GENERALIZE,
           "give up on a function, a step or a rule after this long, whatever the budget"),
    NUMBER("--unroll", "N", unroll, CHECKER, "loop iterations to try where induction fails (default 8)"),
    TEXT("--cache", "DIR", cache, CHECKER, "keep proofs between runs"),
    TEXT("--emit-smt", "OUT", emit_smt, PROVE,
         "also write each obligation as SMT-LIB: to a file, a folder, or - for standard output"),
    NUMBER("--min-checked", "N", min_checked, BLAME | CHECK | PROVE | RULES | FUZZ,
           "exit 2 if fewer than N are checked"),
    PERCENT("--max-undecided", max_undecided, BLAME | CHECK | PROVE | RULES | FUZZ,
            "exit 3 only if more than this share of what is checked stays undecided"),
    TEXT("--junit", "FILE", junit, BLAME | CHECK | PROVE | RULES | FUZZ, "also write JUnit XML"),
    FLAG("--quiet", quiet, CHECK | OPT | PROVE | RULES | FUZZ | REDUCE,
         "print only what is not proved, and the summary"),

    TEXT("--target", "NAME", target, ALL, ", or a triple of LLVM's (default: the file's, else x86_64; fuzz uses all)",
         every_target),
    NUMBER("-j", "N", jobs, ALL, "run N jobs at once (default: 1 for fuzz, else one for each processor)"),
    FLAG("--json", json, ALL, "print JSON Lines"),
    FLAG("--help", help, ALL, "describe the command"),
    FLAG("--version", version, ALL, "print the version"),
};

const size_t option_count = COUNT_OF(option_table);
