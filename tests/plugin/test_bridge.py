"""The C bridge under AddressSanitizer, with the real worker and with ones that misbehave."""

import os
import random
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, needs, sdk_headers
from vampbic import METHODS
from vampbic.plugin import descriptors
from vampbic.plugin.worker import MARK
from vampbic.processes import children

pytestmark = pytest.mark.slow

GOOD = "2 Noise 1|12 Noise 2|1\n2 Noise 1|0\n"
READY = b"R\0\0\0\0"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    needs("cc")
    folder = tmp_path_factory.mktemp("sanitised")
    strict = (
        "-std=c11 -g -O1 -Wall -Wextra -Wpedantic -Wconversion -Werror -fno-sanitize-recover=all"
    )
    headers = sdk_headers()
    compiler = ["cc", *strict.split(), "-fsanitize=address,undefined", "-isystem", headers]
    sources = (ROOT / "vampbic" / "plugin" / "bridge").glob("*.c")
    subprocess.run(
        [*compiler, "-shared", "-fPIC", *sources, "-o", folder / "vampbic.so"], check=True
    )
    subprocess.run(
        [*compiler, Path(__file__).with_name("host.c"), "-o", folder / "host"], check=True
    )
    return folder


@pytest.fixture
def host(built):
    """Runs the host with the given worker command or descriptor file, and gives what it printed."""

    def run(command=None, described=None, **environment):
        (built / "vampbic.plugins").write_bytes(described or describe("auto", command))
        done = subprocess.run(
            [built / "host", built / "vampbic.so"],
            capture_output=True,
            timeout=120,
            env=os.environ | environment,
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode("latin-1")

    return run


def describe(method, command=None):
    command = command or children.command("vampbic.plugin.worker", sys.path)
    return descriptors.descriptor_file([METHODS[method]], descriptors.Launcher(command))


def replying(tmp_path, data):
    (tmp_path / "reply").write_bytes(data)
    return [shutil.which("sh"), "-c", 'cat "$0" >&0; cat >/dev/null', tmp_path / "reply"]


def test_instances_selections_and_resets(host):
    assert host() == GOOD


def test_a_german_locale(host, tmp_path):
    needs("localedef", "locale-gen")
    subprocess.run(
        ["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True
    )
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=os.environ | german) == b",\n"
    assert host(**german) == GOOD


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (["/moved/python"], "can't start /moved/python"),
        ([shutil.which("false")], "the worker died"),
        (
            [sys.executable, "-c", f"import os; os.write(0, {READY}); os.read(0, 999); os.abort()"],
            "died",
        ),
        (
            [sys.executable, "-c", f"import os, time; os.write(0, {READY}); time.sleep(99)"],
            "responding",
        ),
    ],
    ids=["missing", "never ready", "dies", "hangs"],
)
def test_a_failing_worker_gives_its_reason_as_a_label(host, command, reason):
    first, second = host(command).splitlines()
    assert first == second
    assert first.startswith("2 vampbic error: ")
    assert reason in first
    assert first.endswith("|1")


def test_old_descriptors_are_noticed(host):
    described = describe("auto")
    stale = described.replace(descriptors.signature(METHODS["auto"]).encode(), b"00000000")
    assert "out of date" in host(described=stale)


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data))
        data[at : at + rng.choice([0, 1, 1, 1, 4, 30])] = rng.choice(
            [b"\0", b"\xff", b"9", b"\x80" * 4]
        )
    return bytes(data)


def test_any_reply_gives_features_or_an_error(host, tmp_path):
    body = b"".join(MARK.pack(k * 10**9, 10**9, k % 3, 2, 1, 0) + b"A\0" for k in range(4))
    reply, rng = b"..R" + struct.pack("=I", len(body)) + body, random.Random(0)
    assert host(replying(tmp_path, READY + reply)) == 2 * "2 A|5 A|1\n"
    rounds = int(os.environ.get("VAMPBIC_FUZZ_ROUNDS", "40"))
    printed = [host(replying(tmp_path, READY + mutated(reply, rng))) for _ in range(rounds)]
    assert any("vampbic error" in text for text in printed)
    assert all(text.endswith("\n") for text in printed)


def test_any_descriptor_file_is_read_or_refused(host, tmp_path):
    described, rng = describe("metric", replying(tmp_path, READY)), random.Random(0)
    rounds = int(os.environ.get("VAMPBIC_FUZZ_ROUNDS", "40"))
    # The command stays as it is, so that only the harmless stand-in ever runs.
    kept = described.index(descriptors.signature(METHODS["metric"]).encode())
    printed = [
        host(described=described[:kept] + mutated(described[kept:], rng)) for _ in range(rounds)
    ]
    assert "no plugins\n" in printed
    assert host(described=described[:-19]) == "no plugins\n"
