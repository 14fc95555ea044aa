# Plants faults in the rewriting of terms, one at a time, and feeds the faulty checker wrong commits and wrong pairs.
# With --quick it proves some of them. Z3 must confirm none.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

# A file of smt/term, the text that is replaced, and what replaces it.
faults=(
  'simplify.c|inner == node->op \|\| inner == T_ZEXT|inner == node->op \|\| inner == T_SEXT \|\| inner == T_ZEXT'
  'simplify.c|return op == T_AND ? (Simplification){LAW_NEUTRAL, a}|return op <= T_XOR \|\| op == T_ADD ? (Simplification){LAW_NEUTRAL, a}'
  'simplify.c|  case T_MUL:\n  case T_EQ:|  case T_MUL:\n  case T_SUB:\n  case T_ULT:\n  case T_EQ:'
  'evaluate.c|case T_SEXT: return (Bits)bits_signed(a, width);|case T_SEXT: return a;'
  'widths.c|value_width(n, b, is_signed)) + 1;|value_width(n, b, is_signed));'
  'widths.c|if (wraps != TERM_FALSE && map_get(&n->known, wraps) != TERM_FALSE)|if (wraps == TERM_TRUE)'
  'widths.c|return is_signed ? term_bits(n->terms, node->operands[0]) : node->bits;|return term_bits(n->terms, node->operands[0]);'
  'normalize.c|if (result_width(n, op, is_signed, a, b) <= bits)|if (result_width(n, op, is_signed, a, b) <= 2 * bits)'
  'normalize.c|  case T_MUL: break;|  case T_LSHR:\n  case T_ASHR:\n  case T_MUL: break;'
  'facts.c|n->contradiction \|= t != term_truth(holds);|n->contradiction \|= t == TERM_FALSE;'
  'linear.c|node->op == T_SUB ? -factor : factor|factor'
  'linear.c|return node->bits == sum->bits \|\| result_width(n, node->op, is_signed, a, b) <= node->bits;|return result_width(n, node->op, is_signed, a, b) > 0;'
)

mkdir source
cp -r "$root"/{CMakeLists.txt,api,cli,cmake,corpus,engine,fuzz,smt} source
cmake -S source -B faulty -G Ninja -DCMAKE_C_COMPILER=clang-22 -DCMAKE_BUILD_TYPE=Release -DWIDEN_FUZZERS=OFF >/dev/null
"$build/tests/generate" x86_64 "${SEED:-7}" 300 >generated.ll
plants=(e1-keeps-kind e2-any-kind e3-any-kind e5-without-nsw e6-without-nuw e9-any-kind e9-ashr e10-keeps-nsw trunc-wrong-flag constant-sext addr-narrow-index
  addr-unscaled-addend addr-step-sign dag-keeps-flags dag-lshr-any)

# A line for each function or pair: its key, its verdict, and whether all of its proof was confirmed.
verdicts() {
  local program=$1 quick=${2:-}
  # shellcheck disable=SC2016 # the variable is jq's
  local line='select(.file) | "\($plant):\(.file | split("/")[-1]):\(.function) \(.verdict) \(.z3_confirmed == (.commits // 1))"'
  {
    for plant in "${plants[@]}"; do
      allowing 0,1,3 "$program" check --json --budget 200000 --stress ${quick:+"$quick"} --plant "$plant" generated.ll "$root/corpus/seeds" | jq -r --arg plant "$plant" "$line"
    done
    allowing 0,1,3 "$program" prove --json --budget 200000 "${quick:---confirm}" "$root/corpus/pairs/damaged" | jq -r --arg plant pair "$line"
  } | sort
}

verdicts "$widen" --quick | awk '$2 == "refuted" { print $1 }' >wrong
count=$(wc -l <wrong)
echo "$count wrong functions and pairs"
for fault in "${faults[@]}"; do
  file=smt/term/${fault%%|*}
  python3 -c '
import re, sys
_, old, new = (part.replace("\\|", "|").replace("\\n", "\n") for part in re.split(r"(?<!\\)\|", sys.argv[1]))
text = sys.stdin.read()
assert old in text, old
sys.stdout.write(text.replace(old, new, 1))' "$fault" <"$root/$file" >"source/$file"
  cmake --build faulty --target widen_program >/dev/null
  quick=$(verdicts faulty/widen --quick | join wrong - | awk '$2 == "proved" { n++ } END { print n + 0 }')
  verdicts faulty/widen | join wrong - | awk -v file="$file" -v quick="$quick" '
    { proved += $2 == "proved"; confirmed += $2 == "proved" && $3 == "true"; blamed += $2 == "failed" }
    END { print file ": --quick proves " quick "; otherwise " proved " proved, " confirmed " confirmed, " blamed " blamed on the checker"; exit confirmed > 0 }'
  cp "$root/$file" "source/$file"
done
