year=$((${FROM%%-*} + JOB_COMPLETION_INDEX))
[ "$year" = "${FROM%%-*}" ] || FROM=$year-01-01
[ "$year" = "${TO%%-*}" ] || TO=$year-12-31
exec dailyalpha score --from "$FROM" --to "$TO" "$@"
