"""Run a batch in this console, and end it by Ctrl-C or by force once it has a result."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil

if __name__ == "__main__":
    how, *command = sys.argv[1:]
    signal.signal(signal.SIGINT, lambda *_: None)
    batch = psutil.Popen(command, stderr=subprocess.PIPE)
    while batch.poll() is None and not any(Path("out").glob("*.json")):
        time.sleep(0.02)
    children = [child.pid for child in batch.children(recursive=True)]
    if how == "interrupted":
        os.kill(0, signal.CTRL_C_EVENT)
    else:
        batch.kill()
    printed = batch.communicate()[1].decode()
    print(json.dumps([batch.returncode, children, printed]))
