#!/usr/bin/env bash
# build-shaders.sh LIST FOLDER SHARDS [SBATCH OPTION...]
#
# Builds a list of shaders as a Slurm job array, merges the shards' indexes, and waits. Every node must see dxkiln (or
# $DXKILN), the working folder and FOLDER under the same paths. The exit status is that of the merge.
set -euo pipefail

if (($# < 3)) || [[ ! $3 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: build-shaders.sh LIST FOLDER SHARDS [SBATCH OPTION...]" >&2
  exit 2
fi
list=$1 folder=$2 shards=$3
shift 3
printf -v batch '%q ' "${DXKILN:-dxkiln}" batch "$list" -o "$folder"

mkdir -p "$folder/logs"
# A shard that never starts must not be stood in for by an earlier run.
rm -f "$folder"/index.*-of-"$shards".json

# A shard that is preempted or loses its node starts again, and finds its finished shaders in the cache.
array=$(sbatch --parsable --job-name=dxkiln --array="0-$((shards - 1))" --requeue --open-mode=append \
  --output="$folder/logs/shard-%a.txt" "$@" <<END
#!/usr/bin/env bash
exec $batch --shard "\$SLURM_ARRAY_TASK_ID/$shards" -j "\$SLURM_CPUS_ON_NODE"
END
)
array=${array%%;*}
echo "Submitted $shards shards as job $array. Their logs are in $folder/logs."

status=0
sbatch --quiet --wait --job-name=dxkiln-merge --dependency="afterany:$array" --output="$folder/logs/merge.txt" "$@" <<END || status=$?
#!/usr/bin/env bash
exec $batch --merge $shards
END
cat "$folder/logs/merge.txt"
exit "$status"
