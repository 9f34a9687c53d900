#!/usr/bin/env bash
# Makes each secret that compose.yaml needs and that is not there yet.
set -euo pipefail
cd "$(dirname "$0")"

# Each container reads as a user of its own, so it is the folder, not the files, that keeps the host's other users out.
install -d -m 700 secrets
for name in clickhouse-password grafana-password monitor-token; do
  [ -s "secrets/$name" ] || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' >"secrets/$name"
  chmod 644 "secrets/$name"
done
