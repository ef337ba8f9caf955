#!/usr/bin/env bash
# Runs a sweep as a Slurm job array, and then a job that merges it into sweep.csv, sweep.json and sweep.png.
# The nodes must share the working directory. Choose a partition and the like with SBATCH_* variables.
#   slurm.sh SHARDS SCENE --vary PATH=VALUES...
set -euo pipefail
shards=$1
shift

array=$(sbatch --parsable --job-name tessera --array "1-$shards" /dev/stdin "$@" <<'JOB'
#!/bin/sh
tessera sweep "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --output frames/ --json \
  >"shard-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.json"
JOB
)
array=${array%;*} # A cluster's name may follow the number.

# With afterany, the merge runs even if a shard failed, and then names it in slurm-*.out.
sbatch --wait --job-name tessera-merge --dependency "afterany:$array" \
  --wrap "tessera merge shard-$array-*.json --csv sweep.csv --sheet sweep.png --json >sweep.json"
