import fcntl
import importlib
import os
import sys
from functools import partial

import pytest

from vampbic import VampbicError
from vampbic.processes.isolated import iterate_in_child
from vampbic.processes.workers import Failure, Task, Workers


def test_a_child_sees_the_parents_packages_in_its_order(tmp_path, monkeypatch):
    for folder in ("second", "first"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "shadowed.py").write_text(f"def where(): return {folder!r}")
        monkeypatch.syspath_prepend(tmp_path / folder)
    work = importlib.import_module("shadowed").where
    assert list(Workers(1).run([Task(work)])) == [(0, "first")]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enlarges pipes")
def test_a_pipe_that_cannot_be_enlarged_still_works(monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    monkeypatch.setattr(fcntl, "fcntl", refuse)
    assert list(iterate_in_child(partial(range, 3))) == [0, 1, 2]


def test_a_child_that_dies_among_its_items_is_an_error():
    with pytest.raises(VampbicError, match=r"crashed \(status"):
        list(iterate_in_child(partial(os._exit, 3)))


def test_a_crash_an_error_or_a_hang_costs_only_its_task():
    import time

    works = [partial(os._exit, 3), partial(int, "x"), partial(time.sleep, 99), partial(int, "7")]
    results = dict(Workers(2).run([Task(work, 1 if work is works[2] else 60) for work in works]))
    assert [isinstance(results[number], Failure) for number in range(4)] == [True] * 3 + [False]
    assert ("crashed" in results[0], "no result in 1 s" in results[2], results[3]) == (
        True,
        True,
        7,
    )
