"""A folder that runs anywhere on Windows: conda-forge's Python, the locked packages and ours."""

import json
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = "3.13"

# What is taken from conda's folders, and where it goes. This is the layout of python.org's own
# builds, which find their libraries and Tcl with no PATH set. Windows 10 has the C runtime.
TAKEN = {
    ".": ["python.exe", "pythonw.exe", "python3*.dll", "zlib.dll", "vcruntime*.dll", "Lib"],
    "DLLs": [
        "DLLs/*.pyd",
        *(
            f"Library/bin/{name}.dll"
            for name in ("lib*", "ffi*", "sqlite3", "tcl*", "tk*", "zlib1")
        ),
    ],
    "tcl": ["Library/lib/tcl8", "Library/lib/tcl8.6", "Library/lib/tk8.6"],
}
UNUSED = [
    "**/__pycache__",
    "DLLs/*test*.pyd",
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "test", "turtledemo", "venv")),
    "Lib/site-packages/bin",
    "Lib/site-packages/pip",
    "Lib/site-packages/pip-*",
    "Lib/site-packages/*.dist-info/direct_url.json",  # a path on the computer that built it
    "Lib/site-packages/**/*.pyi",
    "Lib/site-packages/django/contrib/admin*/locale",
    "Lib/site-packages/django/contrib/gis",
    "Lib/site-packages/**/LC_MESSAGES",  # USE_I18N is off
    "Lib/site-packages/numpy/**/tests",
    "tcl/tcl8.6/tzdata",
    "tcl/tk8.6/demos",
]


def make_bundle(program: Path, scratch: Path) -> None:
    conda = scratch / "conda"
    _run(
        *("micromamba", "create", "--yes", "--quiet", "--prefix", conda, "--platform", "win-64"),
        *("--override-channels", "--channel", "conda-forge", f"python={PYTHON}"),
    )
    _take_python(conda, program)
    _take_licences(conda, program / "licences")
    _add_packages(program / "Lib/site-packages", scratch)
    for pattern in UNUSED:
        for path in list(program.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def _run(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, check=True)


def _take_python(conda: Path, program: Path) -> None:
    for place, patterns in TAKEN.items():
        (program / place).mkdir(parents=True, exist_ok=True)
        for pattern in patterns:
            paths = list(conda.glob(pattern))
            if not paths:
                raise FileNotFoundError(f"conda-forge's Python no longer has {pattern}")
            for path in paths:
                copy = shutil.copytree if path.is_dir() else shutil.copy2
                copy(path, program / place / path.name)


def _take_licences(conda: Path, licences: Path) -> None:
    """conda leaves them in its cache. Each wheel's is in its own .dist-info folder."""
    for record in conda.glob("conda-meta/*.json"):
        package = json.loads(record.read_text(encoding="utf-8"))
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, licences / package["name"])
    shutil.copy(ROOT / "LICENSE", licences / "Marchwarden.txt")


def _add_packages(target: Path, scratch: Path) -> None:
    locked = scratch / "requirements.txt"
    _run("uv", "export", "--quiet", "--frozen", "--no-emit-project", "--output-file", locked)
    _run("uv", "build", "--quiet", "--wheel", "--out-dir", scratch)
    _run(
        *("uv", "pip", "install", "--quiet", "--no-deps", "--only-binary", ":all:"),
        *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON),
        *("--link-mode", "copy", "--target", target, "--requirements", locked),
        *scratch.glob("*.whl"),
    )
