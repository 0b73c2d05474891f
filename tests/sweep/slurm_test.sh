#!/usr/bin/env bash
# Sweeps on a real one-node Slurm, which this script starts on 127.0.0.1 and stops again.
# Usage: slurm_test.sh FICKLE_WAFERSIM
set -euo pipefail
wafersim=$(readlink -f "$1")
scratch=$(mktemp -d)
export SLURM_CONF=$scratch/slurm.conf
daemons=()

finish() {
  local status=$?
  ((status == 0)) || tail -n 20 "$scratch"/*.log >&2
  rm -f "$scratch"/*/hold-*
  ((${#daemons[@]} == 0)) || kill "${daemons[@]}" || true
  wait
  rm -rf "$scratch"
}
trap finish EXIT

await() {
  for _ in {1..300}; do
    "$@" && return
    sleep 0.1
  done
  echo "gave up waiting for: $*" >&2
  return 1
}
# exits_with STATUS COMMAND...
exits_with() {
  local status=0
  "${@:2}" || status=$?
  ((status == $1)) || { echo "exit status $status, not $1: ${*:2}" >&2; return 1; }
}
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
is_running() { grep -qsv ') Z ' "/proc/$1/stat"; }
has_ended() { ! is_running "$1"; }
# Waits until point $1 has started, and cancels the task that runs it.
cancel_point() {
  await test -s "started-$1"
  local job
  job=$(tr '\0' '\n' <"/proc/$(<"started-$1")/environ" | sed -n 's/^SLURM_JOB_ID=//p')
  rm "started-$1"
  scancel "$(squeue --noheader --array --format='%A %i' | sed -n "s/^$job //p")"
}

read -r controller_port node_port < <(python3 -c '
import socket
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(one.getsockname()[1] for one in held))')
mkdir "$scratch/state" "$scratch/spool"
cat >"$SLURM_CONF" <<EOF
ClusterName=wafersim
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/controller.pid
SlurmdPidFile=$scratch/node.pid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
MaxArraySize=3
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=one Default=YES State=UP
EOF
slurmctld -D >"$scratch/controller.log" 2>&1 &
daemons+=($!)
slurmd -D -N one >"$scratch/node.log" 2>&1 &
daemons+=($!)
await node_is_idle

mkdir "$scratch/it's 100%a \$HOME"
cd "$scratch/it's 100%a \$HOME"
echo 'kernel.name: fickle' >fickle.yaml
echo 'kernel.name: bandwidth_test' >copy.yaml

echo "More points than an array holds, some of them refused, give the files of a local sweep"
sweep=("$wafersim" sweep copy.yaml --vary 'memcpy.channels=1..4' --vary 'kernel.strips=1,6')
exits_with 2 "${sweep[@]}" --out local >local.txt
exits_with 2 "${sweep[@]}" --out cluster --slurm >cluster.txt
(($(grep -c ',ok,' cluster/results.csv) == 4))
diff -r local cluster
diff local.txt cluster.txt

echo "The points of a killed task run again, and one that is killed every time is a labelled row"
touch hold-1
"$wafersim" sweep fickle.yaml --vary kernel.id=1..4 --slurm --out killed >/dev/null &
sweeping=$!
# Point 4 waits behind point 1, and runs in the second array. The third brings nothing new.
for _ in 1 2 3; do cancel_point 1; done
exits_with 1 wait "$sweeping"
grep -q '^1,lost,' killed/results.csv
(($(grep -c ',ok,' killed/results.csv) == 3))

echo "An interrupted sweep cancels its array, and then resumes to the files of a local sweep"
"$wafersim" sweep fickle.yaml --vary kernel.id=1..4 --slurm --out killed >/dev/null &
sweeping=$!
await test -s started-1
kill -INT "$sweeping"
exits_with 130 wait "$sweeping"
await queue_is_empty
rm hold-1
"$wafersim" sweep fickle.yaml --vary kernel.id=1..4 --slurm --out killed >/dev/null
"$wafersim" sweep fickle.yaml --vary kernel.id=1..4 --out whole >/dev/null
diff -r whole killed

echo "A sweep leaves the array of a live one alone, and cancels that of one that was killed"
sweep=("$wafersim" sweep fickle.yaml --slurm --out orphaned)
rm started-1
touch hold-1
"${sweep[@]}" --vary kernel.id=1..4 >/dev/null &
sweeping=$!
await test -s started-1
orphan=$(<started-1)
"${sweep[@]}" --vary kernel.id=2 >/dev/null
kill -KILL "$sweeping"
exits_with 137 wait "$sweeping"
is_running "$orphan"
rm started-1
"${sweep[@]}" --vary kernel.id=1..4 >/dev/null &
sweeping=$!
await has_ended "$orphan"
await test -s started-1
rm hold-1
wait "$sweeping"
queue_is_empty
diff -r whole orphaned
echo "Slurm: 4 passed, 0 failed"
