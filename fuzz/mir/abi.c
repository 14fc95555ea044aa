// The targets, and how LLVM's C calling convention passes integers on each under ELF. Where a psABI leaves it to the
// front end, or has no such type, LLVM's own convention counts, since both the caller and the callee are LLVM's.
#include "fuzz/mir/target.h"

#include "engine/target/target.h"

enum { BYTE_BITS = 8, HALF_BITS = 16, FIRST_WITH_PRESENT_X86_PAIRS = 22 };

// clang-format off
const MirTarget mir_targets[3] = {
  {.name = "aarch64", .architectures = "aarch64-\tarm64-",
   .tables[MIR_LEGALIZER] = {&common_table, &generic_table, &aarch64_table},
   .units = {{"$x0", "$w0"}, {"$x1", "$w1"}, {"$x2", "$w2"}, {"$x3", "$w3"},
             {"$x4", "$w4"}, {"$x5", "$w5"}, {"$x6", "$w6"}, {"$x7", "$w7"}},
   .zero_registers = {"$xzr", "$wzr"},
   .argument_units = 8, .result_units = {0, 1}, .extended_bits = 32, .pairs = PAIR_IN_EVEN_REGISTERS,
   .extends_bool = true, .has_short_stack_arguments = true},
  {.name = "riscv64", .architectures = "riscv64-",
   .tables[MIR_LEGALIZER] = {&common_table, &generic_table, &riscv_generic_table},
   .tables[MIR_ISEL] = {&common_table, &riscv_table},
   .units = {{"$x10"}, {"$x11"}, {"$x12"}, {"$x13"}, {"$x14"}, {"$x15"}, {"$x16"}, {"$x17"}},
   .zero_registers = {"$x0"},
   .classes = {{"gpr", 0, 64}, {"gprnox0", 0, 64}, {"gprc", 0, 64}, {"gprnox0x2", 0, 64}},
   .argument_units = 8, .result_units = {0, 1}, .extended_bits = 64, .pairs = PAIR_MAY_BE_SPLIT},
  {.name = "x86_64", .architectures = "x86_64-\tamd64-",
   .tables[MIR_ISEL] = {&common_table, &x86_table},
   .units = {{"$rdi", "$edi", "$di", "$dil"}, {"$rsi", "$esi", "$si", "$sil"}, {"$rdx", "$edx", "$dx", "$dl", "$dh"},
             {"$rcx", "$ecx", "$cx", "$cl", "$ch"}, {"$r8", "$r8d", "$r8w", "$r8b"}, {"$r9", "$r9d", "$r9w", "$r9b"},
             {"$rax", "$eax", "$ax", "$al", "$ah"}},
   .classes = {{"gr8", 0, 8}, {"gr16", 0, 16}, {"gr32", 0, 32}, {"gr64", 0, 64}},
   .sub_registers = {{"sub_8bit", 0, 8}, {"sub_8bit_hi", 8, 8}, {"sub_16bit", 0, 16}, {"sub_32bit", 0, 32}},
   .argument_units = 6, .result_units = {6, 2}, .extended_bits = 32, .pairs = PAIR_AS_TWO_WORDS,
   .pairs_on_stack_since = FIRST_WITH_PRESENT_X86_PAIRS, .has_short_results = true},
};
// clang-format on

static const char *const stage_names[MIR_STAGE_COUNT] = {[MIR_LEGALIZER] = "legalizer", [MIR_ISEL] = "isel"};

const char *mir_stage_name(MirStage stage) { return stage_names[stage]; }

MirStage mir_stage_named(const char *name) {
  MirStage stage = MIR_STAGE_COUNT - 1;
  while (stage && strcmp(name, stage_names[stage]) != 0)
    stage--;
  return stage;
}

// Darwin, Windows and the ABIs with short pointers each have other rules.
static bool has_usual_abi(const char *triple) {
  static const char *const systems[] = {"-linux", "-freebsd", "-netbsd", "-openbsd", "-elf", "-none"};
  bool is_elf = !strchr(triple, '-') || ends_with(triple, "-unknown") || ends_with(triple, "-");
  for (size_t i = 0; i < COUNT_OF(systems); i++)
    is_elf |= strstr(triple, systems[i]) != NULL;
  return is_elf && !ends_with(triple, "32") && !ends_with(triple, "macho") && !ends_with(triple, "coff") &&
         !strstr(triple, "windows") && !strstr(triple, "apple");
}

const MirTarget *mir_target_for(const char *triple, MirStage stage, Error *error) {
  VEC(const char *) names = {0};
  const MirTarget *found = NULL;
  for (const MirTarget *target = mir_targets; target < mir_targets + COUNT_OF(mir_targets); target++) {
    if (!target->tables[stage][0])
      continue;
    vec_push(&names, target->name);
    found = triple_has_prefix(triple, target->architectures) && has_usual_abi(triple) ? target : found;
  }
  Buffer list = {0};
  for (uint32_t i = 0; i < names.count; i++) {
    buffer_add_separator(&list, i, names.count, " and ");
    buffer_add(&list, names.items[i]);
  }
  if (!found)
    error_format(error, "--mir %s knows %s with the ABI of Linux, and not %s; name one with --target",
                 stage_names[stage], buffer_string(&list), triple);
  vec_free(&list);
  vec_free(&names);
  return found;
}

bool find_physical_register(const MirTarget *target, const char *name, PhysicalRegister *found) {
  static const NamedBits parts[] = {{"", 0, 64}, {"", 0, 32}, {"", 0, 16}, {"", 0, 8}, {"", 8, 8}};
  for (unsigned unit = 0; unit <= MAX_UNITS; unit++) {
    for (size_t i = 0; i < (unit < MAX_UNITS ? COUNT_OF(parts) : COUNT_OF(target->zero_registers)); i++) {
      const char *own = unit < MAX_UNITS ? target->units[unit][i] : target->zero_registers[i];
      *found = (PhysicalRegister){unit, parts[i].low, parts[i].bits};
      if (own && strcmp(own, name) == 0)
        return true;
    }
  }
  return false;
}

const NamedBits *find_named_bits(const NamedBits *list, const char *name) {
  while (list->name && strcmp(list->name, name) != 0)
    list++;
  return list->name ? list : NULL;
}

Promise abi_promise(const MirTarget *target, const Function *f, Type type, Text attributes, Passing passing) {
  const char *words = ir_text(f, attributes_get(ir_pool(f), attributes)->abi);
  bool is_signed = words_include(words, "signext"), is_unsigned = words_include(words, "zeroext"),
       is_short = passing == AS_RESULT ? target->has_short_results
                                       : passing == AS_STACK_ARGUMENT && target->has_short_stack_arguments;
  Promise promise = {is_signed ? OP_SEXT : OP_ZEXT, type.bits};
  if (!is_signed && !is_unsigned)
    promise.bits = type.bits == 1 && target->extends_bool ? BYTE_BITS : type.bits;
  else if (is_short && (type.bits == 1 || type.bits == BYTE_BITS || type.bits == HALF_BITS))
    promise.bits = MAX(type.bits, BYTE_BITS);
  else
    promise.bits = MAX(target->extended_bits, 1U << bits_length(type.bits - 1U));
  return promise;
}

static ArgumentPlace next_word(const MirTarget *target, ArgumentPlaces *used) {
  if (used->units < target->argument_units)
    return (ArgumentPlace){false, used->units++};
  return (ArgumentPlace){true, used->stack_words++};
}

unsigned abi_place(const MirTarget *target, ArgumentPlaces *used, unsigned bits, ArgumentPlace places[2]) {
  bool is_pair = bits > WORD_BITS && (target->pairs != PAIR_AS_TWO_WORDS || bits == 2 * WORD_BITS);
  if (is_pair && target->pairs == PAIR_IN_EVEN_REGISTERS)
    used->units += used->units % 2;
  if (is_pair && used->units + (target->pairs == PAIR_MAY_BE_SPLIT ? 1 : 2) > target->argument_units) {
    used->stack_words += used->stack_words % 2;
    places[0] = (ArgumentPlace){true, used->stack_words++};
    places[1] = (ArgumentPlace){true, used->stack_words++};
    return 2;
  }
  places[0] = next_word(target, used);
  if (bits <= WORD_BITS)
    return 1;
  places[1] = next_word(target, used);
  return 2;
}
