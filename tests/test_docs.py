"""The manual's examples run, and its generated page and links are up to date."""

import re
import runpy
import subprocess
import sys

import vampbic
from support import ROOT, SAMPLES, invoke, listing
from vampbic.adapters import FORMATS
from vampbic.cli import cli

DOCS = ROOT / "docs"


def test_the_librarys_examples(tmp_path):
    (tmp_path / "sample_audio").symlink_to(SAMPLES)
    code = "".join(re.findall(r"```python\n(.*?)```", (DOCS / "api.md").read_text(), re.DOTALL))
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.splitlines()[-3:] == ["1.0", *re.findall(r"# (.*)", code)]
    assert len(listing(tmp_path / "clips")) == 3
    assert (tmp_path / "speakers.png").exists()


def test_the_first_recording_prints_what_its_page_shows():
    shown = re.search(r"```text\n(.*?)```", (DOCS / "first-recording.md").read_text(), re.DOTALL)[1]
    printed = invoke("segment", SAMPLES / "speech_and_music.ogg").stdout
    assert printed == shown


def test_every_public_name_is_listed_documented_and_loads():
    for name in vampbic.__all__:
        assert name in dir(vampbic)
        assert getattr(vampbic, name).__doc__
        assert f"`{name}" in (DOCS / "api.md").read_text()


def test_every_command_format_and_page_is_listed():
    for command in cli.commands:
        assert re.search(rf"`(vampbic )?{command}\b", (DOCS / "command-line.md").read_text())
    for name, form in FORMATS.items():
        row = f"| `{name}` | `{form.suffixes[0]}` | {'yes' if form.readable else 'no'} |"
        assert row in (DOCS / "formats.md").read_text()
    for page in DOCS.glob("*.md"):
        assert f"](docs/{page.name}) |" in (ROOT / "README.md").read_text()


def test_the_parameters_page_is_up_to_date():
    assert (DOCS / "parameters.md").read_text() == runpy.run_path(DOCS / "generate.py")["page"]()


def test_every_link_leads_to_a_page_and_a_heading():
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS.glob("*.md")):
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                anchors = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
                assert anchor in anchors, f"{page.name}: {name}#{anchor}"
