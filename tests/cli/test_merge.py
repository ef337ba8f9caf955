"""Merged shards equal a single run, and anything less than all the shards of one run is refused."""

import copy
import csv
import json
from pathlib import Path

import pytest
from harness import run, save

SCENE = {"size": [48, 32], "samples": 1,
         "objects": [{"type": "patch", "name": "p", "draw": "wireframe", "material": {"shading": "unlit", "color": "red"}}]}
SWEEP = ["sweep", "a.json", "--vary", "p.level=1..5", "-o", "frames/"]


@pytest.fixture(autouse=True)
def scenes(in_empty_folder):
    save("a.json", SCENE)
    save("=b, c.json", SCENE | {"size": [20, 40], "background": "#00ff0080", "frames": 3})


def shard(job, index, count, **options):
    path = Path(f"shard-{index}-{count}.json")
    path.write_text(run(*job, "--shard", f"{index}/{count}", "--json", **options).stdout)
    return path


def shards(job, count):
    return [shard(job, index + 1, count) for index in range(count)]


def untimed(rows):
    return [[(key, value) for key, value in row.items() if key != "render_ms"] for row in rows]


def table(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def refusal(*arguments):
    """Also checks that an earlier result is left whole."""
    Path("old.csv").write_text("old")
    result = run("merge", *arguments, "--csv", "old.csv", "--json", status=2)
    assert result.stdout == "" and Path("old.csv").read_text() == "old"
    return result.stderr


@pytest.mark.parametrize("job, count", [
    (SWEEP, 1),
    (SWEEP, 7),
    (SWEEP + ["--vary", "background=#fff,rgba(0, 0, 255, 0.3)", "--reference", "last"], 3),
    (["render", "a.json", "=b, c.json", "-o", "frames/", "--aov", "id"], 2),
])
def test_merged_reports_equal_a_single_run(job, count):
    files = shards(job, count)
    merged = json.loads(run("merge", *reversed(files), "--csv", "m.csv", "--sheet", "m.png", "--json").stdout)
    single = json.loads(run(*job, "--csv", "s.csv", "--sheet", "s.png", "--json").stdout)
    assert untimed(merged.pop("frames")) == untimed(single.pop("frames"))
    assert merged == single
    assert untimed(table("m.csv")) == untimed(table("s.csv"))
    assert Path("m.png").read_bytes() == Path("s.png").read_bytes()


def test_rows_come_in_order_with_their_counts():
    run("merge", *shards(SWEEP, 2), "--csv", "m.csv")
    assert [(row["p.level"], row["primitives"]) for row in table("m.csv")] == [(f"{n}", f"{2 * n * n}") for n in range(1, 6)]


def test_videos_merge_into_rows_but_no_sheet():
    files = shards(["sweep", "a.json", "--vary", "p.level=1,2", "--frames", 3, "-o", "{p.level}.gif"], 2)
    assert [row["index"] for row in json.loads(run("merge", *files, "--json").stdout)["frames"]] == list(range(6))
    assert "-o FOLDER/" in refusal(*files, "--sheet", "m.png")


def test_missing_repeated_and_foreign_shards():
    one, two, three = shards(SWEEP, 3)
    assert "shard 2/3 is missing;" in refusal(one, three)
    assert "shard 2/3 is missing, and 1 more" in refusal(one)
    assert "both hold shard 1/3" in refusal(one, two, three, one)
    assert "no such file" in refusal(one, two, "shard-*.json")
    assert "number of shards" in refusal(one, two, shard(SWEEP, 3, 4))
    for change in (["--size", "9x9"], ["--vary", "time=1"], ["--reference", "first"], ["--aov", "id"],
                   ["--set", "background=red"]):
        assert "not shards of one run" in refusal(one, two, shard(SWEEP + change, 3, 3))


def test_a_shard_that_failed_is_named():
    Path("broken.json").write_text("{")
    job = ["render", "a.json", "broken.json", "-o", "frames/"]
    assert "picture 1 (from 0) of 2" in refusal(*[shard(job, index, 2, status=2) for index in (1, 2)])
    one, two = shards(SWEEP, 2)
    whole = two.read_text()
    document = json.loads(whole)
    for text, words in [(json.dumps(document | {"frames": document["frames"][:1]}), "is incomplete: picture 3"),
                        (json.dumps(document | {"batch": {"version": 2}}), "upgrade tessera"),
                        (whole[:-20], "all that a shard printed"), ("", "did not finish"), ("[]", "not what")]:
        two.write_text(text)
        message = refusal(one, two)
        assert words in message and two.name in message


def test_damaged_values_never_crash():
    one, two = shards(SWEEP + ["--reference", "first"], 2)
    document = json.loads(one.read_text())
    for part in (lambda d: d, lambda d: d["batch"], lambda d: d["frames"][0]):
        for key in part(document):
            for value in [None, -1, 0.5, 1e300, [], {}, [0, 0], [[]], {"x": 1}]:
                damaged = copy.deepcopy(document)
                part(damaged)[key] = value
                if value is None:
                    del part(damaged)[key]
                save(one, damaged)
                status = run("merge", one, two, "--csv", "m.csv", "--sheet", "m.png", status=None).returncode
                assert status == 2 or (status == 0 and key in ("time", "render_ms")), (key, value)


def test_what_the_shards_wrote_is_never_replaced():
    files = shards(SWEEP, 2)
    assert "would be lost" in run("merge", *files, "--csv", files[0], status=2).stderr
    assert "would be lost" in refusal(*files, "--sheet", "frames/a_2.png")
    Path("frames/a_2.png").unlink()
    assert "frames/a_2.png is not here" in refusal(*files, "--sheet", "m.png")


def test_results_folders():
    save("suite/a.json", SCENE | {"sweep": {"p.level": "1..3"}})
    run("test", "suite", "--update")
    Path("suite/golden/a/p.level=2.png").unlink()
    for index in (1, 2):
        run("test", "suite", "--shard", f"{index}/2", "--results", f"part-{index}", status=index - 1)
    merged = json.loads(run("merge", "part-2", "part-1", "-o", "all", "--json", status=1).stdout)
    assert [test["outcome"] for test in merged["tests"]] == ["passed", "missing", "passed"]
    assert merged == json.loads(Path("all/results.json").read_text())
    assert "shard 2/2 is missing" in run("merge", "part-1", status=2).stderr
    run("test", "suite", "--shard", "2/2", "--results", "other", "--set", "background=red", status=1)
    assert "not shards of one run" in run("merge", "part-1", "other", status=2).stderr
    assert "not both" in refusal("part-1", "a.json")
    assert "leave them out" in refusal("part-1", "part-2")
    assert "-o is for" in refusal("a.json", "-o", "all")
