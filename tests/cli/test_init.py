"""The starter files work as they are, and no file of the user's is replaced."""

import json
import os
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml
from harness import PROGRAM, ROOT, pixels, run


def all_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_the_starter_scene_renders_and_is_the_only_test():
    run("init", "my scenes")
    assert run("render", "my scenes/scene.json", "-o", "out.png").stderr == ""
    red, green, blue, _ = pixels("out.png").transpose(2, 0, 1)
    assert (blue > red + 60).mean() > 0.02 and (red > green + 60).mean() > 0.01
    run("test", ".", "--update")
    assert [test["name"] for test in json.loads(run("test", ".", "--json").stdout)["tests"]] == ["my scenes/scene"]


def test_the_schema_is_where_the_scene_says_and_its_commands_run():
    run("init")
    text = Path("scene.json").read_text()
    scene = json.loads(re.sub("//.*", "", text))
    schema = json.loads(Path(scene["$schema"]).read_text())
    jsonschema.validate(scene, schema)
    assert not jsonschema.Draft202012Validator(schema).is_valid(scene | {"grund": True})
    commands = re.findall("//   tessera (.*)", text)
    assert commands
    for command in commands:
        run(*command.split(), "--size", "64x36")


def test_nothing_is_replaced():
    Path("scene.json").write_text("mine")
    Path(".gitlab-ci.yml").write_text("mine too")
    before = all_files()
    assert "scene.json: it exists" in run("init", status=2).stderr
    assert "not a folder" in run("init", "scene.json", status=2).stderr
    assert "github or gitlab" in run("init", "new", "--ci", "jenkins", status=2).stderr
    assert "include" in run("init", "--ci", "gitlab").stderr
    assert "it exists" in run("init", "--ci", "gitlab", status=2).stderr
    assert before.items() <= all_files().items()
    Path("linked").mkdir()
    Path("linked/scene.json").symlink_to("nowhere")
    run("init", "linked", status=2)


@pytest.mark.parametrize("service, path", [("github", ".github/workflows/tessera.yml"), ("gitlab", ".gitlab-ci.yml")])
def test_the_workflows_commands_make_one_report(service, path):
    Path(".git").mkdir()
    assert "variable" in run("init", "$HOME", "--ci", service, status=2).stderr
    folder = '-a: "b" #c/d'
    run("init", f"./{folder}/", "--ci", service)
    text = Path(path).read_text()
    assert re.sub("(TESSERA_SCENES:) .*", r"\1 scenes", text) == (ROOT / "examples" / f"{service}.yml").read_text()
    workflow = yaml.safe_load(text)
    if service == "github":
        variables = workflow["env"]
        lines = [step.get("run", "") for job in workflow["jobs"].values() for step in job["steps"]]
    else:
        variables = workflow[".tessera"]["variables"]
        lines = [line for job in workflow.values() for line in job.get("script", [])]
    test, merge = [line for line in lines if line.startswith("tessera ")]
    test = test.replace("${{ matrix.shard }}", "$CI_NODE_INDEX").replace("${{ strategy.job-total }}", "2")
    variables |= {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}", "CI_NODE_TOTAL": "2"}

    def pipeline():
        for index in "12":
            subprocess.run(["sh", "-c", test], env=os.environ | variables | {"CI_NODE_INDEX": index}, check=False)
            if service == "github":  # As its artifacts are downloaded.
                subprocess.run(["sh", "-c", f"rm -rf tessera-shard-{index}; mv shard tessera-shard-{index}"], check=True)
        return subprocess.run(["sh", "-c", merge], env=os.environ | variables, check=False).returncode

    assert pipeline() == 1
    run("approve")
    assert Path(folder, "golden/scene.png").exists()
    assert pipeline() == 0
