# For pairs whose @tgt is LLVM's work: lists each operation that the engine leaves at another width,
# then prints how many either side widens and how many of those agree.
set -euo pipefail
for pair in "$1"/*.ll; do
  sed 's/^/llvm /' "$pair"
  sed '/^define.*@tgt/,/^}/d' "$pair" | widen opt -j1 - -o - 2>/dev/null | sed 's/^/ours /'
  echo "end $pair"
done | awk '
  $2 == "define" { side = $1 == "ours" ? "ours" : /@src/ ? "source" : "llvm" }
  $3 == "=" && $4 ~ /^(add|sub|mul|shl|lshr|ashr|and|or|xor)$/ {
    for (i = 5; $i !~ /^i[0-9]+$/ && i < NF; i++) {}
    width[side, $2] = $i
    if (side == "source") names[$2]
  }
  $1 == "end" {
    for (name in names) {
      ours = width["ours", name]; theirs = width["llvm", name]; was = width["source", name]
      if (!ours || !theirs || (ours == was && theirs == was)) continue
      widened++
      if (ours == theirs) agreed++
      else print $2, name, "was", was, "ours", ours, "LLVM", theirs
    }
    delete names; delete width
  }
  END { print widened, agreed }'
