"""Install spaCy's English model into this environment: from spaCy, or else from conda-forge."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

MODEL = "en_core_web_sm"


def from_spacy() -> bool:
    command = [sys.executable, "-m", "spacy", "download", MODEL]
    try:
        return subprocess.run(command, capture_output=True, timeout=300).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def from_conda_forge() -> bool:
    program = shutil.which("micromamba") or shutil.which("conda")
    if not program:
        return False
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "model")
        flags = ["--quiet", "--yes", "--no-deps", "--override-channels", "-c", "conda-forge"]
        subprocess.run([program, "create", *flags, "-p", prefix, f"spacy-model-{MODEL}"])
        # The package folder and its metadata, wherever this installer has put them.
        metadata = next(prefix.rglob(f"{MODEL}-*.dist-info"), None)
        for folder in (metadata, metadata.with_name(MODEL)) if metadata else ():
            target = Path(sysconfig.get_path("purelib"), folder.name)
            shutil.copytree(folder, target, dirs_exist_ok=True)
        return metadata is not None


if __name__ == "__main__" and not (
    importlib.util.find_spec(MODEL) or from_spacy() or from_conda_forge()
):
    sys.exit(f"Could not get {MODEL} from spaCy's download, nor with micromamba or conda.")
