# Z3's confirmation of commits: on real code from cold, in other solvers' eyes, and in a campaign beside --quick.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

compile_real_code
for name in stb_image xxhash; do
  for target in x86_64 i386 aarch64 armv7 riscv64; do
    pinned "$widen" check -j 1 --json --target "$target" "$name.ll" | summary "\"$name, $target: \(.z3_confirmed) of \(.commits) commits confirmed, \(.seconds) s\""
    "$widen" check --quiet --target "$target" --certificate certificate "$name.ll" >/dev/null
  done
done

for solver in 'z3 -T:10' 'cvc5 --tlimit=10000'; do
  read -ra words <<<"$solver"
  for file in certificate/*.smt2; do
    allowing 0,1,134 "${words[@]}" "$file" >answer 2>&1
    awk '/^(sat|unsat)$/ { said = $0 } /error/ { said = "error" } END { print said ? said : "timeout" }' answer
  done | sort | uniq -c | xargs echo "${words[0]} on the certificate:"
done

for mode in --quick ''; do
  pinned "$widen" fuzz -j 1 --no-sanitizers --seed "${SEED:-7}" --time "${LIMIT:-60}" --json --out "campaign$mode" ${mode:+"$mode"} >"run$mode.json"
  summary "\"${mode:-default}: \(.commits / .seconds | round) commits/s, \(.transactions / .seconds | round) transactions/s, \(.z3_confirmed) of \(.commits) confirmed\"" <"run$mode.json"
done
jq -rs '[.[].summary // empty | .commits / .seconds] | "ratio to --quick: \(.[1] / .[0] * 100 | round)%"' run--quick.json run.json
