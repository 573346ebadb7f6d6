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

# Under `--export=NONE` a job inherits no environment, so activate yours here:
# source /path/to/.venv/bin/activate
export SLURM_EXPORT_ENV=ALL  # and pass it on to the other nodes
command -v scmsweep > /dev/null || { echo "error: activate scmsweep's environment." >&2; exit 2; }

# The token reaches the nodes through the environment, and dies with the job.
RAY_AUTH_TOKEN=$(python -c 'import secrets; print(secrets.token_hex(32))')
export RAY_AUTH_TOKEN RAY_AUTH_MODE=token RAY_USAGE_STATS_ENABLED=0

# Runs Ray on the calling node, with the cores and memory that the job has there.
ray_node() {
    # Under --mem-per-cpu, Slurm sets SLURM_MEM_PER_CPU and not SLURM_MEM_PER_NODE.
    local mib=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * SLURM_CPUS_PER_TASK))}
    if [ "$mib" = 0 ]; then  # --mem=0 means all of the node's memory
        mib=$(scontrol show node "$SLURMD_NODENAME" | sed -n 's/.*RealMemory=\([0-9]*\).*/\1/p')
    fi
    # The object store holds the rows. Ray refuses a large one if /dev/shm is small.
    local store=$((mib / 8 < 100 ? 100 : mib / 8 > 4096 ? 4096 : mib / 8))
    exec ray start --block --num-cpus="$SLURM_CPUS_PER_TASK" --memory=$((mib * 3 / 4 << 20)) \
        --object-store-memory=$((store << 20)) \
        --min-worker-port=0 --max-worker-port=0 --dashboard-agent-listen-port=0 "$@" > /dev/null
}

# This node's own name may resolve to 127.0.1.1, so the nodes are asked where they see it.
host=$(srun --overlap printenv SLURM_LAUNCH_NODE_IPADDR | awk '!found || !/^127\./ { found = $0 }
    END { print found }')
# Other jobs may run Ray on the same nodes, so this one has its own folder and ports.
port=$((20000 + SLURM_JOB_ID % 10000))
scratch=$(mktemp -d /tmp/ray-XXXXXXXX)

# Never `ray stop`: it would end other jobs' Ray too.
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT

ray_node --head --node-ip-address="$host" --port="$port" --temp-dir="$scratch" \
    --include-dashboard=false &
head=$!
until [ -s "$scratch/ray_current_cluster" ]; do
    kill -0 "$head"
    sleep 0.5
done
address=$(cat "$scratch/ray_current_cluster")

# The sweep starts at once, and gives work to each node as it joins.
others=$((SLURM_JOB_NUM_NODES - 1))
if [ "$others" -gt 0 ]; then
    srun --overlap --no-kill --kill-on-bad-exit=0 --wait=0 --exclude="$SLURMD_NODENAME" \
        --nodes="$others" --ntasks="$others" --cpus-per-task="$SLURM_CPUS_PER_TASK" \
        bash -c "$(declare -f ray_node); ray_node --address=$address" &
fi

scmsweep run --address "$address" "$@"
