# A campaign survives being killed and a full disk.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

planted=(fuzz --plant constant-sext --no-sanitizers --seed 1 --out campaign)
contents() { find campaign/corpus campaign/findings -type f ! -path '*/.*' | sort; }

"$widen" "${planted[@]}" -j 2 >/dev/null 2>&1 &
await has_entries campaign/findings
exits 2 "$widen" "${planted[@]}" | grep -c 'another campaign is running'
kill -9 $!
allowing 137 wait $!
contents >before
grep -q finding.json before

# When writes fail, as on a full disk, the run stops with a message. A long history makes campaign.json too large to save.
jq '.runs[].history = [range(20000) | [., ., ., .]]' campaign/campaign.json >long.json
mv long.json campaign/campaign.json
(ulimit -f 100; exits 2 "$widen" "${planted[@]}" --runs 2000) | grep -c 'cannot write.*campaign.json'
exits 1 "$widen" "${planted[@]}" --runs 100 --fuzzer builtin --junit junit.xml >/dev/null
contents | comm -23 before - | diff /dev/null -
xmllint --xpath '//failure' junit.xml | grep -c 'wrong code'
jq -r .id campaign/findings/*/finding.json >known
"$widen" fuzz --runs 100 --known known --out campaign >/dev/null

# Ctrl-C ends with a summary. A worker that dies of an input is a finding.
"$widen" fuzz --json --fuzzer builtin --out interrupted >summary.json &
await holds 'any(.runs[]; .executions > 0)' interrupted/campaign.json
kill -TERM $!
wait $!
summary_holds '.executions > 0' <summary.json
printf '\4\0\0\0\1\0\0\0SUMMARY: AddressSanitizer: heap-use-after-free in somewhere\n' >interrupted/pending/death.end
exits 1 "$widen" fuzz --runs 10 --out interrupted | grep -c 'crash, AddressSanitizer: heap-use-after-free'

# A folder that the first release wrote still opens, and a newer one is refused.
cp -r "$root/corpus/formats/campaign-1" old
exits 1 "$widen" fuzz --runs 10 --json --out old | summary_holds '.findings == 1 and .total_executions > .executions'
jq '.format = 99' interrupted/campaign.json >newer.json
mv newer.json interrupted/campaign.json
exits 2 "$widen" report interrupted | grep -c 'newer format'
