# A campaign survives being killed and a full disk, and its report shows it.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

planted=(fuzz --plant constant-sext --no-sanitizers --seed 1 --out campaign)
contents() { find campaign/corpus campaign/findings -type f ! -path '*/.*' | sort; }

"$widen" "${planted[@]}" -j 2 >/dev/null 2>&1 &
await has_entries campaign/findings
exits 2 "$widen" "${planted[@]}" | grep -q 'another campaign is running'
kill -9 $!
wait $! || true
contents >before

# No file may grow: the run stops with a message.
(ulimit -f 0 && exec "$widen" "${planted[@]}" --runs 2000) 2>&1 | cat >full || true
grep -q 'cannot write' full
exits 1 "$widen" "${planted[@]}" --runs 100 --fuzzer builtin --junit junit.xml >/dev/null
[[ -z $(contents | comm -23 before -) ]]
xmllint --xpath '//failure' junit.xml | grep -q 'wrong code'
jq -r .id campaign/findings/*/finding.json >known
"$widen" fuzz --runs 100 --known known --out campaign >/dev/null

# Ctrl-C ends with a summary. A worker that dies of an input is a finding.
"$widen" fuzz --json --fuzzer builtin --out interrupted >summary.json &
await jq -e '.runs[].executions > 0' interrupted/campaign.json
kill -TERM $!
wait $!
summary '.executions > 0' <summary.json | grep -qx true
printf '\4\0\0\0\1\0\0\0SUMMARY: AddressSanitizer: heap-use-after-free in somewhere\n' >interrupted/pending/death.end
exits 1 "$widen" fuzz --runs 10 --out interrupted | grep -q 'crash, AddressSanitizer: heap-use-after-free'

# A folder that the first release wrote still opens, and a newer one is refused.
cp -r "$root/corpus/formats/campaign-1" old
exits 1 "$widen" fuzz --runs 10 --json --out old | summary '.findings == 1 and .total_executions > .executions' | grep -qx true
jq '.format = 99' interrupted/campaign.json >newer.json && mv newer.json interrupted/campaign.json
exits 2 "$widen" report interrupted | grep -q 'newer format'

# Text from the user stays text.
finding=$(echo campaign/findings/*/finding.json | cut -d' ' -f1)
jq '.cause = "<script>document.title=1</script><img src=x>"' "$finding" >hostile.json && mv hostile.json "$finding"
"$widen" report campaign >/dev/null
browser=(chromium --headless --disable-gpu --disable-background-networking --user-data-dir="$work/profile")
[[ $EUID -ne 0 ]] || browser+=(--no-sandbox)
"${browser[@]}" --dump-dom "file://$work/campaign/report.html" >page.html 2>/dev/null
grep -q '<title>widen campaign</title>' page.html
grep -q '&lt;script&gt;' page.html
exits 1 grep -E '<script|<img|https?:' page.html
[[ $(grep -o '<polyline' page.html | wc -l) -ge 3 ]]
grep -q '<ins>' page.html
grep -q '<th>E6</th><td class="n committed">' page.html
