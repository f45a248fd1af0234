"""The real Audacity on a virtual screen, driven through its scripting pipe."""

import json
import os
import select
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path

from support import wait_for

PIPE = "/tmp/audacity_script_pipe.{}." + str(os.getuid())  # Audacity fixes this place.
SETTINGS = """PrefsVersion=1.1.1r1
[Version]
Major=3
Minor=2
Micro=4
[GUI]
ShowSplashScreen=0
[Update]
DefaultUpdatesChecking=0
UpdateNoticeShown=1
[Directories]
TempDir={temporary}
[Module]
mod-script-pipe=1
[ModulePath]
mod-script-pipe={module}
[ModuleDateTime]
mod-script-pipe={modified:%Y-%m-%dT%H:%M:%S}
"""


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def screen(size="1280x720"):
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{size}x24"]
    with running(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"


class Audacity:
    def __init__(self, environment, stack):
        self.environment = environment
        self.commands = os.open(PIPE.format("to"), os.O_WRONLY)
        stack.callback(os.close, self.commands)
        self.answers = os.open(PIPE.format("from"), os.O_RDONLY)
        stack.callback(os.close, self.answers)

    def send(self, command):
        os.write(self.commands, f"{command}\n".encode())

    def answer(self):
        text = b""
        while b"BatchCommand finished" not in text or not text.endswith(b"\n\n"):
            assert select.select([self.answers], [], [], 90)[0], "Audacity doesn't answer"
            more = os.read(self.answers, 1 << 16)
            assert more, "Audacity has gone"
            text += more
        body, _, status = text.decode().rpartition("BatchCommand finished")
        assert "OK" in status, body
        return body

    def do(self, command):
        self.send(command)
        return self.answer()

    def labels(self):
        return [
            label for _, track in json.loads(self.do("GetInfo: Type=Labels")) for label in track
        ]

    def import_labels(self, path):
        self.send("ImportLabels:")
        window = wait_for(
            lambda: xdotool(self.environment, "search", "--onlyvisible", "--name", "Select a text")
        )
        for step in (
            ["windowfocus", window[0]],
            ["key", "ctrl+l"],
            ["type", str(path)],
            ["key", "Return"],
        ):
            time.sleep(0.7)
            xdotool(self.environment, *step)
        self.answer()


def xdotool(environment, *arguments):
    done = subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, text=True)
    return done.stdout.split()


@contextmanager
def started(home, environment):
    module = next(Path("/usr/lib").glob("**/audacity/modules/mod-script-pipe.so"))
    data, temporary = home / ".audacity-data", home / "temporary"
    data.mkdir()
    modified = datetime.fromtimestamp(module.stat().st_mtime)
    with ExitStack() as stack:
        environment = environment | {"HOME": str(home), "DISPLAY": stack.enter_context(screen())}
        # The start that scans new plugins leaves the pipe dead, so there are two.
        for last in (False, True):
            shutil.rmtree(temporary, ignore_errors=True)
            temporary.mkdir()
            (data / "audacity.cfg").write_text(
                SETTINGS.format(temporary=temporary, module=module, modified=modified)
            )
            process = stack.enter_context(
                running(["audacity"], env=environment, stdout=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
            wait_for(
                lambda: xdotool(environment, "search", "--onlyvisible", "--name", "^Audacity$"), 120
            )
            if not last:
                wait_for(
                    lambda: (
                        "vampbic" in "".join(p.read_text() for p in data.glob("pluginregistry.cfg"))
                    )
                )
                time.sleep(2)
                process.kill()
                process.wait()
        time.sleep(2)
        yield Audacity(environment, stack)
