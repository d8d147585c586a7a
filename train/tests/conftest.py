import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def subtexel():
    build = ["cargo", "build", "--workspace", "--bin", "subtexel", "--message-format=json"]
    lines = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return next(path for line in lines if (path := json.loads(line).get("executable")))


@pytest.fixture(scope="session")
def capture(subtexel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("capture") / "clip"
    options = "--scene random --seed 3 --size 128x72 --scale 1.5 --frames 16 --samples 4"
    subprocess.run([subtexel, "capture", *options.split(), "-o", folder], check=True)
    return folder
