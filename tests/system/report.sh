# A browser shows a campaign's report, in which text from the user stays text.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

exits 1 "$widen" fuzz --plant constant-sext --no-sanitizers --seed 1 --runs 3000 --out campaign >/dev/null
findings=(campaign/findings/*/finding.json)
jq '.cause = "<script>document.title=1</script><img src=x>"' "${findings[0]}" >hostile.json
mv hostile.json "${findings[0]}"
cp -r "$root"/corpus/formats/campaign-1-llvm/findings/* campaign/findings/
"$widen" report campaign >/dev/null
browser=(chromium --headless --disable-gpu --disable-background-networking --user-data-dir="$work/profile")
[[ $EUID -ne 0 ]] || browser+=(--no-sandbox)
"${browser[@]}" --dump-dom "file://$work/campaign/report.html" >page.html 2>/dev/null
grep -q '<title>widen campaign</title>' page.html
grep -q '&lt;script&gt;' page.html
exits 1 grep -E '<script>doc|<img|https?:' page.html
charts=$(grep -o '<polyline' page.html | wc -l)
[[ $charts -ge 3 ]]
grep -q '<ins>' page.html
grep -q '<th>E6</th><td class="n committed">' page.html

# The table links to each finding, and the filter hides the rows and the findings that lack one of its words.
"${browser[@]}" --dump-dom "file://$work/campaign/report.html?filter=SHL+x86_64+no-wrap" >filtered.html 2>/dev/null
query() { xmllint --html --xpath "$1" "$2" 2>/dev/null; }
query 'count(//section[concat("#", @id) = //table[@id="findings"]//a/@href]) = count(//section) and count(//section) > 1' page.html | grep -cx true
query 'count(//*[@hidden])' page.html | grep -cx 0
query '//table[@id="findings"]/tbody/tr[not(@hidden)]//a/text()' filtered.html | diff - <(echo 'codegenprepare: wrong code, a no-wrap flag on shl')
query 'count(//section[not(@hidden)])' filtered.html | grep -cx 1
