# A job array on a one-node Slurm on loopback. One shard is killed and one never runs; the merge loses nothing.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

python3 -c '
import socket
sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(s.getsockname()[1] for s in sockets))' | read -r control_port node_port
host=$(hostname -s)
user=$(id -un)
export SLURM_CONF=$work/slurm.conf WIDEN=$widen WIDEN_SHARDS=3
mkdir state spool
cat >slurm.conf <<CONF
ClusterName=widen
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$control_port
SlurmdPort=$node_port
SlurmUser=$user
SlurmdUser=$user
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/control.pid
SlurmdPidFile=$work/node.pid
NodeName=node NodeHostname=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES State=UP
CONF
PATH=$PATH:/usr/sbin
slurmctld -D >control.log 2>&1 &
daemons=($!)
slurmd -D -N node >node.log 2>&1 &
daemons+=($!)
trap 'scancel --me --signal=KILL --full 2>/dev/null; kill "${daemons[@]}"; wait; rm -rf "$work"' EXIT
is_idle() { sinfo -h -o %t | grep -x idle; }
is_done() { squeue -h -j "$job" | diff /dev/null -; }
await is_idle

job=$(sbatch --parsable --array=0-1 "$root/ci/slurm-array" "$work/shared" --plant constant-sext --no-sanitizers --seed 1)
await has_entries shared/shard-0/findings
await has_entries shared/shard-1/findings
scancel --signal=KILL --full "${job}_1"
scancel --signal=TERM --batch "${job}_0"
await is_done
has_entries shared/exchange >/dev/null

"$widen" merge shared/shard-* --out merged --json | summary_holds '.missing_shards == ["2/3"] and (.unfinished_shards | index("1/3"))  != null'
sums() { find "$@" -type f ! -name '.*' -exec md5sum {} + | cut -d' ' -f1 | sort -u; }
sums shared/shard-*/corpus >inputs
[[ -s inputs ]]
sums merged/corpus | diff inputs -
distinct=$(wc -l <inputs)
find merged/corpus -type f | wc -l | grep -cx "$distinct"
for finding in shared/shard-*/findings/*; do [[ -f merged/findings/${finding##*/}/reduced.ll ]]; done
cp -r merged once
"$widen" merge shared/shard-1 shared/shard-0 --out merged >/dev/null
diff -r once merged
