"""`stopwatch.py REPORT COMMAND…` runs a command, and writes its exit code, seconds and peak bytes to REPORT.

A process's peak memory starts at that of its parent, so the parent must be this small.
"""

import os
import sys
import time

if __name__ == "__main__":
    report, *command = sys.argv[1:]
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - started
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    with open(report, "w") as file:  # noqa: PTH123 (pathlib would add to the peak)
        print(os.waitstatus_to_exitcode(status), seconds, peak, file=file)
