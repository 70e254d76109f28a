"""When an allocation fails, the run says so and changes nothing, or gives what a clean run gives."""

import json
from itertools import count

import pytest
from faulty import no_memory
from folders import put_back, read_all
from scenarios import FORMAT_GROUPS, SCENARIOS, draw, write_project
from sweeps import Sweep, assert_same, assert_survived, timeless


def fail_each_allocation(faulty, name, lasts):
    sweep = Sweep(faulty, SCENARIOS[name]())

    def judge(result, files):
        assert_survived(result)
        has_said_so = "out of memory" in result.said + result.out
        if result.status == sweep.clean.status:
            assert_same(files, sweep.after, "silently other")
            assert has_said_so or timeless(result.out) == timeless(sweep.clean.out), result.out
        else:
            assert has_said_so, f"status {result.status}: {result.said or result.out}"
            if files != sweep.after:  # else it was the summary that failed
                assert_same(files, sweep.before, "it failed, but changed")

    assert sweep.each(lambda number: no_memory(number, lasts), judge) > 20


@pytest.mark.parametrize("name", SCENARIOS)
def test_each_allocation_fails(faulty, name):
    fail_each_allocation(faulty, name, lasts=False)


@pytest.mark.parametrize(
    "name", ["two_jobs", "pages", "leftovers", "atlases", "unpack_new.atlas", "sheet_pack"]
)
def test_memory_runs_out_for_good_at_each_allocation(faulty, name):
    fail_each_allocation(faulty, name, lasts=True)


def test_no_warning_is_lost_in_silence_or_for_good(faulty):
    draw()
    write_project(
        cache=True,
        exclude="twim",
        rules=[{"match": "rum_*", "trim": False}, {"match": "twin", "pivot": [60, 108]}],
    )
    start = read_all()
    assert faulty.run("pack --jobs 1").said.count("warning") == 3
    for number in count(1):
        put_back(start)
        result = faulty.run("pack --jobs 1", **no_memory(number))
        assert "out of memory" in result.said or result.said.count("\n") == 3, result
        if result.status == 0 and "out of memory" in result.said:
            assert "out of memory" not in faulty.run("pack --jobs 1").said
        if result.counted < number:
            break


def test_the_scenarios_have_every_format(faulty):
    formats = json.loads(faulty.run("formats --json").out)["data"]["formats"]
    assert {entry["name"] for entry in formats} == {name for group in FORMAT_GROUPS for name in group}
