# How the time and memory of widen prove grow with a function in which one instruction changes, or none.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

# Each writes step I of N, which takes %xI to the next.
promoted_load() { echo "%g$1 = getelementptr i8, ptr %p, i64 $(($1 % 64))  %l$1 = load i8, ptr %g$1  %n$1 = add nuw i8 %l$1, 1  %z$1 = zext i8 %n$1 to i32"; }
line() {
  local operations=(add xor sub xor) operands=(%b $(($1 * 7 + 1)))
  echo "%x$(($1 + 1)) = ${operations[$1 % 4]} i32 %x$1, ${operands[$1 % 2]}"
}
ext() { promoted_load "$1"; echo "%x$(($1 + 1)) = add i32 %x$1, %z$1"; }
blocks() {
  echo "br label %b$1  b$1: %c$1 = icmp ult i32 %b, $(($1 * 3 + 1))  br i1 %c$1, label %t$1, label %j$1  t$1:"
  promoted_load "$1"
  echo "%y$1 = add i32 %x$1, %z$1  br label %j$1  j$1: %x$(($1 + 1)) = phi i32 [%x$1, %b$1], [%y$1, %t$1]"
}
switch_of() {
  local i
  echo 'switch i32 %b, label %end ['
  for ((i = 0; i < $1; i++)); do echo "i32 $i, label %c$i"; done
  echo ']'
  for ((i = 0; i < $1; i++)); do echo "c$i: %y$i = add i32 %x0, $i  br label %end"; done
  echo "end: %x$1 = phi i32 [%x0, %entry]"
  for ((i = 0; i < $1; i++)); do echo ", [%y$i, %c$i]"; done
}

# function_of NAME FIRST SHAPE SIZE
function_of() {
  local i
  echo "define i32 @$1(i32 %a, i32 %b, ptr %p) { entry: %x0 = $2"
  if [[ $3 == switch ]]; then switch_of "$4"; else for ((i = 0; i < $4; i++)); do "$3" "$i"; done; fi
  echo "ret i32 %x$4 }"
}

declare -A first=([same]='mul i32 %a, 2' [right]='shl i32 %a, 1' [wrong]='shl i32 %a, 2')
for shape in line ext blocks switch; do
  for mode in same right wrong; do
    row="$shape $mode:" previous=
    for size in 50 500 5000; do
      { function_of src "${first[same]}" "$shape" "$size"; function_of tgt "${first[$mode]}" "$shape" "$size"; } >pair.ll
      seconds=$(timed allowing 0,1 pinned /usr/bin/time -o memory -f %M "$widen" prove -j 1 pair.ll)
      growth=$(jq -n "$seconds / ${previous:-1} * 10 | round / 10")
      row+=" $size in $seconds s${previous:+ ($growth times)},"
      previous=$seconds
    done
    kilobytes=$(tail -1 memory)
    verdict=$(grep -oP -m1 '@src: \K\w+' timed.out)
    echo "$row $((kilobytes / 1024)) MB, $verdict"
  done
done
