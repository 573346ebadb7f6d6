#!/bin/bash
# A sweep on a Slurm cluster. Activate the environment that holds scmsweep, then:
#
#     sbatch conf/slurm.sbatch --data table.csv --label outcome --out runs/table
#
# The arguments go to `scmsweep run`. If the job is cut short, submit the same line again.
# Set the size here or on sbatch's command line. `scmsweep run … --dry-run` gives the CPU time and
# the memory of one task.
#
#SBATCH --job-name=scmsweep
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=8
#SBATCH --mem=16G
#SBATCH --time=04:00:00
#SBATCH --no-kill
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

# The token reaches the nodes through the environment, and dies with the job.
RAY_AUTH_TOKEN=$(python -c 'import secrets; print(secrets.token_hex(32))')
export RAY_AUTH_TOKEN RAY_USAGE_STATS_ENABLED=0

# Other jobs may run Ray on the same nodes, so this one has its own folder and ports.
host=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }')
port=$((20000 + SLURM_JOB_ID % 10000))
scratch=$(mktemp -d /tmp/ray-XXXXXXXX)
memory=$((${SLURM_MEM_PER_NODE:?size the job with --mem} * 1024 * 1024))
node=(--block --min-worker-port=0 --max-worker-port=0 --dashboard-agent-listen-port=0
      --object-store-memory=$((memory / 8)))

# Never `ray stop`: it would end other jobs' Ray too.
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT

ray start --head --node-ip-address="$host" --port="$port" --temp-dir="$scratch" --num-cpus=0 \
    --include-dashboard=false "${node[@]}" > /dev/null &
head=$!
until [ -e "$scratch/ray_current_cluster" ]; do
    kill -0 "$head"
    sleep 1
done

# The sweep starts at once, and gives work to each node as it joins.
srun --overlap --no-kill --kill-on-bad-exit=0 --wait=0 --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    ray start --address="$host:$port" --num-cpus="$SLURM_CPUS_PER_TASK" \
    --memory=$((memory * 3 / 4)) "${node[@]}" > /dev/null &

scmsweep run --address "$host:$port" "$@"
