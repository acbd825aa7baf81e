"""Install one of spaCy's models into this environment: from spaCy, or else from conda-forge.

python scripts/install_spacy_model.py en_core_web_sm
"""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path


def from_spacy(model: str) -> bool:
    """Install a model with spaCy's own command, and tell whether that worked."""
    command = [sys.executable, "-m", "spacy", "download", model]
    try:
        return subprocess.run(command, capture_output=True, timeout=300).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def from_conda_forge(model: str) -> bool:
    """Copy a model out of its conda-forge package, and tell whether that worked."""
    program = shutil.which("micromamba") or shutil.which("conda")
    if not program:
        return False
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "model")
        flags = ["--quiet", "--yes", "--no-deps", "--override-channels", "-c", "conda-forge"]
        subprocess.run([program, "create", *flags, "-p", prefix, f"spacy-model-{model}"])
        # The package folder and its metadata, wherever this installer has put them.
        metadata = next(prefix.rglob(f"{model}-*.dist-info"), None)
        if metadata is None:
            return False
        for folder in metadata, metadata.with_name(model):
            target = Path(sysconfig.get_path("purelib"), folder.name)
            shutil.copytree(folder, target, dirs_exist_ok=True)
        return True


if __name__ == "__main__":
    (name,) = sys.argv[1:]
    if not (importlib.util.find_spec(name) or from_spacy(name) or from_conda_forge(name)):
        sys.exit(f"Could not get {name} from spaCy's download, nor with micromamba or conda.")
