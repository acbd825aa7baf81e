"""The page around its data: the template, with its style, script and policy."""

import base64
import hashlib
import re
from importlib.resources import files
from string import Template

IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
EXPORT = re.compile(r"^export ", re.MULTILINE)


def page_frame() -> list[bytes]:
    """Return the page's bytes before and after its data."""
    style = _read_asset("style.css")
    script = join_scripts()
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    return [
        Template(half).substitute(policy=policy, style=style, script=script).encode()
        for half in _read_asset("page.html").split("$data\n")
    ]


def join_scripts() -> str:
    """Join the modules in one scope, each after those that it imports. No two may share a name."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = _read_asset(f"script/{name}")
            for imported in IMPORT.findall(source):
                add(imported)
            sources[name] = EXPORT.sub("", IMPORT.sub("", source))

    add("main.js")
    return "\n".join(['"use strict";', *sources.values()])


def _read_asset(name: str) -> str:
    return files("paraext.report").joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    """Return the hash by which the content security policy allows a style or a script."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
