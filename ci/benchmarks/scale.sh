# Time and memory of the engine and its checks on one long function.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

# Ten instructions a block: a promotion, an address to sink, and a running sum.
long_function() {
  echo 'define i64 @f(ptr %p, i1 %c) { entry: %s0 = add i64 0, 0  %a0 = getelementptr i8, ptr %p, i64 8  br label %b1'
  for ((i = 1; i <= $1 / 10; i++)); do
    echo "b$i: %x$i = load i32, ptr %a$((i - 1))  %y$i = add nsw i32 %x$i, $i  %z$i = sext i32 %y$i to i64"
    echo "%a$i = getelementptr i32, ptr %p, i64 %z$i  %h$i = trunc i32 %x$i to i16  %m$i = mul i16 %h$i, 3  store i16 %m$i, ptr %p"
    echo "%t$i = xor i64 %z$i, $i  %s$i = add i64 %s$((i - 1)), %t$i  br i1 %c, label %b$((i + 1)), label %out"
  done
  echo "b$i: ret i64 %s$((i - 1))  out: ret i64 0 }"
}

for size in 10 5000 50000; do
  long_function "$size" >long.ll
  pinned /usr/bin/time -o memory -f %M "$widen" check -j 1 --json long.ll >result
  summary "\"$size instructions: \(.commits + .rollbacks) transactions, \(.proved) function proved, \(.seconds) s, $(($(<memory) / 1024)) MB\"" <result
done
