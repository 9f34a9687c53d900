#!/usr/bin/env bash
# install-check.sh ARCHIVE installs dailyalpha in both ways that docs/install.md gives, as a new user outside the
# checkout, and runs demo and train with each. The second way builds the last commit. Run it as root from the
# repository's root, on Linux. The user needs a python3 with pip in /usr/bin, and about 12 GB for a few minutes.
set -euo pipefail
[ "$(id -u)" = 0 ] || { echo "install-check.sh makes a user, and so needs root" >&2 && exit 1; }

work=$(mktemp -d) user=dailyalpha-$$
trap 'rm -rf "$work"' EXIT
useradd --system --create-home --home-dir "$work/home" "$user"
trap 'userdel "$user"; rm -rf "$work"' EXIT

cp "$1" "$work/archive.tar.gz"
git clone --quiet --bare --no-hardlinks . "$work/dailyalpha.git"
git -C "$work/dailyalpha.git" update-ref --no-deref HEAD "$(git rev-parse HEAD)"
go run -trimpath ./bench/import -write "$work/bars" -stocks 60

# The modules that are here already, to read only, and a copy of the compiler's cache save minutes.
modules=$(go env GOMODCACHE)/cache/download
mkdir "$work/modules"
go mod download -json | sed -n 's/^\t"Zip": "\(.*\)\/[^/]*",$/\1/p' |
  while read -r dir; do (cd "$modules" && cp -R --parents "${dir#"$modules"/}" "$work/modules"); done
cp -R "$(go env GOCACHE)" "$work/compiled"
chmod -R a+rX "$work"
chown -R "$user" "$work/compiled" "$work/dailyalpha.git"

cat >"$work/steps.sh" <<'STEPS'
set -eux
cd
work=$1

demo_and_train() {
  dailyalpha version
  dailyalpha demo
  dailyalpha setup --trainer
  mkdir "$1"
  echo 'train: {seeds: 1, every: 10, validation_days: 30}' >"$1/dailyalpha.yaml"
  dailyalpha --dir "$1" import daily_bars "$work/bars"
  dailyalpha --dir "$1" train --model gru --since 2019-01-01 --first-date 2020-01-02
  dailyalpha --dir "$1" models | grep -E '^ *gru +2020-01-02 +workspace'
  dailyalpha --dir "$1" score --signal gru --to 2020-01-02
}

mkdir unpacked bin
tar -xzf "$work/archive.tar.gz" -C unpacked --strip-components 1
ln -s "$HOME/unpacked/dailyalpha" bin
PATH=$HOME/bin:$HOME/go/bin:$PATH
demo_and_train from-archive
rm -r bin unpacked
hash -r

git clone "file://$work/dailyalpha.git" clone
(cd clone && GOFLAGS=-trimpath GOCACHE=$work/compiled GOPROXY=file://$work/modules,$2 go install ./cmd/dailyalpha)
rm -rf clone
# The archive has left no library in the cache.
dailyalpha demo 2>&1 | grep 'run "dailyalpha setup"'
dailyalpha setup
demo_and_train from-source
STEPS
chmod a+r "$work/steps.sh"

# Settings of proxies and certificates carry over; those that would point at root's own files do not.
runuser -u "$user" -- env -u XDG_CACHE_HOME -u XDG_CONFIG_HOME -u UV_CACHE_DIR -u GOPATH -u GOBIN -u GOMODCACHE -u GOCACHE \
  -u DAILYALPHA_ORT_LIBRARY -u DAILYALPHA_PYTHON HOME="$work/home" PATH="$(go env GOROOT)/bin:/usr/bin:/bin" \
  bash "$work/steps.sh" "$work" "$(go env GOPROXY)"
echo "both ways ran demo and train as $user"
