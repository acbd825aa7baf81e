"""Install the requirements of one of the package's extras, without compiling the package again."""

import subprocess
import sys
import tomllib
from pathlib import Path

extras = tomllib.loads(Path("pyproject.toml").read_text())["project"]["optional-dependencies"]
sys.exit(subprocess.call([sys.executable, "-m", "pip", "install", "-q", *extras[sys.argv[1]]]))
