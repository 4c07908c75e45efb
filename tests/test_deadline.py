"""Time limits by the clock, and by the work that is done."""

import time

import pytest

from symeht.deadline import at_most, check_time, working_at_most


@pytest.mark.parametrize(("limit", "goes_on"), [(at_most, False), (working_at_most, True)])
def test_waiting_counts_only_by_the_clock(monkeypatch, limit, goes_on):
    monkeypatch.setattr(time, "process_time", lambda: 0.0)
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    went_on = False
    with limit(1):
        monkeypatch.setattr(time, "monotonic", lambda: 5.0)
        check_time()
        went_on = True
    assert went_on == goes_on


def test_work_counts(monkeypatch):
    monkeypatch.setattr(time, "process_time", lambda: 0.0)
    with working_at_most(1):
        monkeypatch.setattr(time, "process_time", lambda: 5.0)
        check_time()
        pytest.fail("it went on past its limit")
    check_time()
