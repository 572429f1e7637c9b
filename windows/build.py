"""Build dist/Marchwarden-Setup.exe on Linux: `uv run python -m windows.build`."""

import argparse
import io
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import resvg_py
from PIL import Image

from windows.bundle import ROOT, make_bundle

TOOLS = ("makensis", "micromamba", "uv")
PARCHMENT = "#f7f1e3"


def shield(size: int) -> Image.Image:
    drawn = resvg_py.svg_to_bytes(svg_path=str(ROOT / "static/icon.svg"), width=size, height=size)
    return Image.open(io.BytesIO(bytes(drawn)))


def draw_pictures(folder: Path) -> None:
    shield(256).save(folder / "marchwarden.ico", bitmap_format="bmp")
    # Twice the size of the installer's side panel, for dense screens.
    panel, mark = Image.new("RGB", (328, 628), PARCHMENT), shield(200)
    panel.paste(mark, (64, 90), mark)
    panel.save(folder / "panel.bmp")


def pack(folder: Path, target: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    target.parent.mkdir(parents=True, exist_ok=True)
    defined = [f"-DVERSION={project['version']}", f"-DPARTS={folder}", f"-DTARGET={target}"]
    subprocess.run(["makensis", "-V2", "-WX", *defined, ROOT / "windows/setup.nsi"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the installer for Windows.")
    parser.add_argument("file", nargs="?", type=Path, default=ROOT / "dist/Marchwarden-Setup.exe")
    target = parser.parse_args().file.resolve()
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        sys.exit(f"Install {' and '.join(missing)} first: see docs/windows.md.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        try:
            make_bundle(folder / "program", scratch=folder)
            draw_pictures(folder)
            pack(folder, target)
        except subprocess.CalledProcessError as error:
            sys.exit(f"The installer was not built, because {error.cmd[0]} failed.")
    print(f"{target} is {target.stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
