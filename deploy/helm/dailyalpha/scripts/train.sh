fold=$RUN/fold-$JOB_COMPLETION_INDEX
[ ! -d "$fold" ] || exit 0 # an earlier attempt finished, and engines may have its bundles
rm -rf models # so that all which is there afterwards is new
dailyalpha train --from "$FROM" --to "$TO" --fold "$JOB_COMPLETION_INDEX" "$@"
partial=$(mktemp -d "$fold.partial-XXXXXX")
cp -R models/* "$partial"
mv -T "$partial" "$fold"
