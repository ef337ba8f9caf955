#!/usr/bin/env bash
# Runs a sweep in shards with GNU parallel, and merges them into sweep.csv, sweep.json and sweep.png.
#   parallel.sh SHARDS SCENE --vary PATH=VALUES...
set -euo pipefail
shards=$1
shift

# Each line is a command. Given as a template, its braces would be parallel's to replace.
folder=$(mktemp -d shards-XXXXXX)
for ((i = 1; i <= shards; ++i)); do
  echo "tessera sweep ${*@Q} --shard $i/$shards --output frames/ --json >$folder/$i.json"
done | parallel
tessera merge "$folder"/*.json --csv sweep.csv --sheet sweep.png --json >sweep.json
