#!/usr/bin/env bash
# assemble.sh FOLDER VERSION [--cuda] fills a new folder with what an archive or an image holds:
# the binary, its ONNX Runtime library, and the licences of all that is in them. Run it from the repository's root.
set -euo pipefail
folder=$1 version=$2
shift 2

mkdir "$folder"
go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$folder/dailyalpha" ./cmd/dailyalpha
"$folder/dailyalpha" setup --dir "$folder" --into "$folder" "$@"

# keep NAME SOURCE copies a component's licences, those of code that it has taken in included.
keep() {
  local file files
  files=$(cd "$2" && find . -type f \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \) \
    ! -name '*.go' ! -path '*/testdata/*' ! -path './src/cmd/*')
  [ -n "$files" ] || { echo "assemble.sh: $1 has no licence in $2" >&2 && exit 1; }
  while read -r file; do
    mkdir -p "$(dirname "$folder/licences/$1/$file")"
    install -m 644 "$2/$file" "$folder/licences/$1/$file"
  done <<<"$files"
}

keep go "$(go env GOROOT)"
keep uplot internal/uplot
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/dailyalpha | sort -u |
  while read -r module source; do keep "$module" "$source"; done
chmod -R a+rX "$folder"
