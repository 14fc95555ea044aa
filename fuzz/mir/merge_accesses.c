// Undoing the splitting and narrowing of loads and stores. A wider load is undefined, or poison, wherever one of its
// parts is, and so is a store of several values at once.
#include "fuzz/mir/lifter.h"

enum { BYTE_BITS = 8, MAX_BYTES = MAX_BITS / BYTE_BITS };

// An access, as a part of one that begins `start` bytes from `root`.
typedef struct {
  Value access, root;
  const char *pointer;
  uint64_t start;
  unsigned offset, size;
  bool is_chosen;
} Piece;

typedef VEC(Piece) Pieces;

// A step with flags is only passed if it stays within the whole access, since that access then implies the flags.
static Value without_steps(const Function *f, Value v, uint64_t within, uint64_t *offset) {
  for (;; v = ir_operand(f, v, 0)) {
    Opcode op = ir_op(f, v);
    if ((op != OP_ADD && op != OP_GEP) || !ir_is_int_constant(f, ir_operand(f, v, 1)))
      return op == OP_PTRTOINT ? ir_operand(f, v, 0) : v;
    uint64_t step = (uint64_t)ir_immediate(f, ir_operand(f, v, 1));
    if (ir_flags(f, v) && ((ir_flags(f, v) & FLAG_NSW) || *offset > within || step > within - *offset))
      return v;
    *offset += step;
  }
}

static bool piece_of(const Function *f, const AccessHint *hint, Piece *piece) {
  const Operation *operation = ir_operation(f, hint->access);
  Type type = ir_accessed_type(f, hint->access);
  uint64_t distance = 0;
  if (operation->flags || operation->attributes || type.kind != TYPE_INT || hint->offset < 0 ||
      hint->offset + type_store_size(type) > MAX_BYTES || (uint64_t)hint->offset & bits_mask(operation->align_log2))
    return false;
  Value address = ir_use(f, ir_address_slot(f, hint->access))->value;
  if (hint->is_selected && ir_op(f, address) == OP_INTTOPTR)
    address = ir_operand(f, address, 0);
  Value root = without_steps(f, address, (uint64_t)hint->offset, &distance);
  *piece = (Piece){.access = hint->access,
                   .root = root,
                   .pointer = hint->pointer,
                   .start = distance - (uint64_t)hint->offset,
                   .offset = (unsigned)hint->offset,
                   .size = type_store_size(type)};
  return true;
}

static uint32_t bytes_of(const Piece *piece) { return (uint32_t)bits_mask(piece->size) << piece->offset; }

static bool are_of_one_access(const Piece *a, const Piece *b) {
  return a->root == b->root && a->start == b->start && strcmp(a->pointer, b->pointer) == 0;
}

static Value start_of(IrBuilder *b, const Piece *piece) {
  Value distance = build_constant(b, WORD_BITS, piece->start);
  return ir_type(b->f, piece->root).kind == TYPE_PTR
             ? build_step(b, 0, piece->root, distance)
             : build(b, operation_of(OP_INTTOPTR, type_ptr(WORD_BITS)),
                     (Value[]){build_binary(b, OP_ADD, piece->root, distance)}, 1);
}

// Of the source's narrowest load through that pointer that has so many bytes. A constant address has no name.
static Type loaded_type(const Function *source, const char *pointer, unsigned size) {
  Type best = {0};
  for (Value v = 1; v < source->nodes.count; v++) {
    if (!ir_is_placed(source, v) || ir_op(source, v) != OP_LOAD)
      continue;
    Type type = ir_type(source, v);
    if ((type_is_scalar_int(type) || type_is_default_pointer(type)) && type_store_size(type) >= size &&
        (!best.kind || type.bits < best.bits) &&
        strcmp(ir_text(source, ir_node(source, ir_operand(source, v, 0))->spelling.name), pointer) == 0)
      best = type;
  }
  return best;
}

// With no store among them.
static void merge_loads(IrBuilder *b, const Function *source, Pieces *loads) {
  Function *f = b->f;
  VEC_EACH (first, loads) {
    uint32_t covered = 0;
    Operation whole = {0};
    for (Piece *piece = first; first->access && piece < loads->items + loads->count; piece++) {
      piece->is_chosen = piece->access && are_of_one_access(first, piece) && !(covered & bytes_of(piece));
      if (!piece->is_chosen)
        continue;
      covered |= bytes_of(piece);
      whole.align_log2 = MAX(whole.align_log2, ir_operation(f, piece->access)->align_log2);
    }
    whole.type = covered ? loaded_type(source, first->pointer, bits_length(covered)) : (Type){0};
    if (!whole.type.kind)
      continue;
    b->before = first->access;
    Value loaded = build_integer(b, build_load(b, whole, start_of(b, first)));
    for (Piece *piece = first; piece < loads->items + loads->count; piece++) {
      if (!piece->is_chosen)
        continue;
      b->before = piece->access;
      ir_replace_uses(f, piece->access, build_extract(b, loaded, BYTE_BITS * piece->offset, BYTE_BITS * piece->size));
      ir_erase(f, piece->access);
      piece->access = 0;
    }
  }
  loads->count = 0;
}

// They follow each other, are of one access, and do not overlap.
static void merge_stores(IrBuilder *b, Pieces *stores, uint32_t covered) {
  Function *f = b->f;
  if (stores->count > 1 && bits_power_of_two((Bits)covered + 1)) {
    unsigned bits = BYTE_BITS * bits_length(covered);
    Operation store = operation_of(OP_STORE, (Type){0});
    Value whole = build_constant(b, bits, 0);
    b->before = ir_next(f, vec_last(stores).access);
    VEC_EACH (piece, stores) {
      Value part = build_resize(b, ir_operand(f, piece->access, 0), bits, OP_ZEXT);
      whole = build_binary(b, OP_OR, whole, build_with(b, OP_SHL, part, BYTE_BITS * piece->offset));
      store.align_log2 = MAX(store.align_log2, ir_operation(f, piece->access)->align_log2);
      ir_erase(f, piece->access);
    }
    build(b, store, (Value[]){whole, start_of(b, stores->items)}, 2);
  }
  stores->count = 0;
}

static void merge_in_block(IrBuilder *b, const Function *source, const Pieces *accesses) {
  Pieces loads = {0}, stores = {0};
  uint32_t covered = 0;
  VEC_EACH (access, accesses) {
    bool is_load = ir_op(b->f, access->access) == OP_LOAD;
    if (!is_load || ir_flags(b->f, access->access))
      merge_loads(b, source, &loads);
    if (is_load || !access->root || (stores.count && !are_of_one_access(stores.items, access)) ||
        (covered & bytes_of(access))) {
      merge_stores(b, &stores, covered);
      covered = 0;
    }
    if (access->root && is_load)
      vec_push(&loads, *access);
    if (access->root && !is_load) {
      vec_push(&stores, *access);
      covered |= bytes_of(access);
    }
  }
  merge_loads(b, source, &loads);
  merge_stores(b, &stores, covered);
  vec_free(&loads);
  vec_free(&stores);
}

// A root that is itself loaded must outlive its piece, so each is held by a copy that is taken out afterwards.
void merge_accesses(IrBuilder *b, const Function *source, const AccessHints *hints) {
  Function *f = b->f;
  Map places = {0}, holders = {0};
  Pieces accesses = {0};
  IdList copies = {0};
  for (uint32_t i = 0; i < hints->count; i++)
    map_put(&places, hints->items[i].access, i + 1);
  VEC_EACH (block, &f->blocks) {
    IR_EACH_INSTRUCTION (v, f, *block) {
      Piece piece = {.access = v};
      if (map_get(&places, v) && piece_of(f, &hints->items[map_get(&places, v) - 1], &piece) &&
          ir_op(f, piece.root) == OP_LOAD) {
        if (!map_get(&holders, piece.root)) {
          vec_push(&copies, ir_create(f, operation_of(OP_BITCAST, ir_type(f, piece.root)), &piece.root, 1));
          ir_link_after(f, vec_last(&copies), piece.root);
          map_put(&holders, piece.root, vec_last(&copies));
        }
        piece.root = map_get(&holders, piece.root);
      }
      if (ir_address_slot(f, v))
        vec_push(&accesses, piece);
    }
    merge_in_block(b, source, &accesses);
    accesses.count = 0;
  }
  VEC_EACH (copy, &copies) {
    ir_replace_uses(f, *copy, ir_operand(f, *copy, 0));
    ir_erase(f, *copy);
  }
  vec_free(&copies);
  vec_free(&accesses);
  map_free(&holders);
  map_free(&places);
}
