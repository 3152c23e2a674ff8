"""The hook and the workflows, as far as they can be tried without GitHub."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

EXAMPLE = Path("docs/examples/workflow.yml")


def test_the_workflows_are_well_formed():
    subprocess.run(["actionlint", EXAMPLE, ".github/workflows/wheels.yml"], check=True)


def test_the_example_workflow_fails_only_on_new_findings(tmp_path):
    def shell(line):
        return subprocess.run(line, shell=True, cwd=tmp_path).returncode

    step = re.search(r"run: (waitscope .*)", EXAMPLE.read_text())[1]
    (tmp_path / "kernels").mkdir()
    shutil.copy("samples/too_weak.s", tmp_path / "kernels/old.s")
    shell("waitscope check kernels --format json > waitscope-baseline.json")
    assert shell(step) == 0
    shutil.copy("samples/too_weak.s", tmp_path / "kernels/new.s")
    assert shell(step) == 1
    [result] = json.loads((tmp_path / "waitscope.sarif").read_text())["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "kernels/new.s"


def test_the_hook_stops_a_faulty_kernel(tmp_path):
    def hook(sample):
        shutil.copy(f"samples/{sample}", tmp_path / "work/k.s")
        subprocess.run(["git", "add", "k.s"], cwd=tmp_path / "work", check=True)
        return subprocess.run(
            ["pre-commit", "try-repo", tmp_path / "hooks", "waitscope-installed"],
            cwd=tmp_path / "work",
            env=os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "home")},
            capture_output=True,
            text=True,
        )

    for name in ["hooks", "work"]:
        subprocess.run(["git", "init", "-q", tmp_path / name], check=True)
    shutil.copy(".pre-commit-hooks.yaml", tmp_path / "hooks")
    commit = "git add . && git -c user.name=test -c user.email=test@example.com commit -qm hooks"
    subprocess.run(commit, shell=True, cwd=tmp_path / "hooks", check=True)
    assert hook("saxpy.s").returncode == 0
    refused = hook("too_weak.s")
    assert refused.returncode == 1 and "k.s:6:2: error:" in refused.stdout
