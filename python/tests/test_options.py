import json
import re
import subprocess
import sys

import numpy as np
import pytest
import wavesim

ADD = wavesim.Kernel("global_load_b32 v1, v0, s[2:3]\ns_waitcnt vmcnt(0)\nv_add_nc_u32 v1, s0, v1")
# These flags choose the kernel or the form of the output, which Python does in other ways.
NOT_OPTIONS = {"help", "json", "static", "passes", "flags", "define", "llc", "all_remarks", "out", "shard", "merge"}
SIDES = {f"{side}_{what}" for side in ("before", "after") for what in ("passes", "flags", "llc")}


def test_the_keywords_are_the_flags_of_the_command_line():
    flags = set()
    for command in "run", "compare", "check", "transform", "sweep", "validate":
        usage = subprocess.check_output([sys.executable, "-m", "wavesim", command, "-h"], text=True)
        flags |= {flag.replace("-", "_") for flag in re.findall(r"^ {2,6}(?:-\w, )?--([\w-]+)", usage, re.M)}
    assert flags - NOT_OPTIONS - SIDES == set(wavesim.Options.__annotations__)


@pytest.mark.parametrize("keyword", sorted(set(wavesim.Options.__annotations__) - {"details"}))
def test_every_keyword_reaches_a_setter_that_checks_its_type(keyword):
    with pytest.raises(wavesim.Error, match=f"^{keyword}=") as raised:
        wavesim.run(ADD, **{keyword: object()})
    assert "no such option" not in str(raised.value)


@pytest.mark.parametrize(
    ("flags", "spellings"),
    [
        ("--groups=2,3", [{"groups": value} for value in ((2, 3), [2, 3, 1], "2,3", np.array([2, 3]))]),
        ("--block=64", [{"block": value} for value in (64, np.int64(64), "64", "0x40")]),
        ("--reg=s0=-7", [{"reg": value} for value in ({"s0": -7}, {"s0": np.int8(-7)}, "s0=-7")]),
        ("--set=dram.latency=900", [{"set": {"dram.latency": 900}}, {"set": "dram.latency=900"}]),
        ("--mem=0x10000=u32[64]:iota", [{"mem": {key: "u32[64]:iota"}} for key in (0x10000, "0x10000")]),
        ("--wave-size=64 --seed=3", [{"wave_size": 64, "seed": "3", "sample": False, "lds": None}]),
        ("--chip=gfx1151", [{"chip": "gfx1151"}]),
        ("--jitter=50 --caches=warm", [{"jitter": 50, "caches": "warm"}]),
    ],
)
def test_each_spelling_means_what_its_flag_means(flags, spellings, tmp_path):
    (path := tmp_path / "add.s").write_text(ADD.contents)
    command = [sys.executable, "-m", "wavesim", "run", path, "--json", "--registers", *flags.split()]
    expected = json.loads(subprocess.check_output(command))
    for options in spellings:
        assert wavesim.run(path, registers=True, **options).json == expected


def test_mypy_rejects_a_wrong_keyword_or_value(root, tmp_path):
    calls = 'run("k.s", groups=(2, 2), reg={"s0": 7})', 'run("k.s", gropus=2)', 'check("k.s", fill="ones")'
    (path := tmp_path / "user.py").write_text("import wavesim\n" + "".join(f"wavesim.{call}\n" for call in calls))
    command = [sys.executable, "-m", "mypy", "--cache-dir", tmp_path / "cache", path]
    output = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    assert re.findall(r"user.py:(\d+): error", output) == ["3", "4"], output
