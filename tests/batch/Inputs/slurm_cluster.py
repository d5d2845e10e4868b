"""Runs the Slurm recipe on a one-node cluster, and requeues a shard in the middle of its work.

It must be the first process of new network and process namespaces, so the daemons reach nothing and end with it.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={state}/munge.socket,cred_expire=5
StateSaveLocation={state}
SlurmdSpoolDir={state}/spool
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/slurmd.pid
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
"""


def wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(0.2)


def start_cluster(state: Path) -> None:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # Slurm resolves addresses only of a family that some interface has, and 127.0.0.1 does not count.
    subprocess.run(["ip", "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)
    os.environ["SLURM_CONF"] = str(state / "slurm.conf")
    (state / "slurm.conf").write_text(CONFIGURATION.format(host=socket.gethostname().split(".")[0], state=state))
    (state / "munge.key-file").write_bytes(os.urandom(128))
    files = [f"--{name}={state}/munge.{name}" for name in ("socket", "key-file", "pid-file", "seed-file")]
    subprocess.Popen(["/usr/sbin/munged", "--foreground", "--force", *files], stdout=sys.stderr)
    wait_until((state / "munge.socket").exists)
    for daemon in ("slurmctld", "slurmd"):
        subprocess.Popen([f"/usr/sbin/{daemon}", "-D"], stdout=sys.stderr)
    wait_until(lambda: b"idle" in subprocess.run(["sinfo"], capture_output=True, check=False).stdout)


def main() -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
        start_cluster(Path(state))
        # The last shader of shard 1 includes this pipe. Opening it here waits until that shard is reading it.
        os.mkfifo("stall.hlsli")
        recipe = subprocess.Popen([sys.argv[1], "list.txt", "out", "3"])
        with open("stall.hlsli", "w"):
            os.remove("stall.hlsli")
            Path("stall.hlsli").touch()
            subprocess.run(["scontrol", "requeue", "1_1"], check=True)
            state_of_shard = ["squeue", "--noheader", "--jobs=1_1", "--format=%T"]
            wait_until(lambda: b"COMPLETING" not in subprocess.check_output(state_of_shard))
        return recipe.wait()


if __name__ == "__main__":
    sys.exit(main())
