"""The manual's examples run, and its generated page and links are up to date."""

import re
import runpy
import subprocess
import sys

import vampbic
from support import ROOT, SAMPLES, invoke

DOCS = ROOT / "docs"


def test_the_librarys_example(tmp_path):
    (tmp_path / "sample_audio").symlink_to(SAMPLES)
    code = re.search(r"```python\n(.*?)```", (DOCS / "api.md").read_text(), re.DOTALL)[1]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).endswith(b"\n1.0\n")


def test_the_first_recording_prints_what_its_page_shows():
    shown = re.search(r"```text\n(.*?)```", (DOCS / "first-recording.md").read_text(), re.DOTALL)[1]
    printed = invoke("segment", SAMPLES / "speech_and_music.ogg").stdout
    assert printed == shown


def test_every_public_name_is_listed_documented_and_loads():
    for name in vampbic.__all__:
        assert name in dir(vampbic)
        assert getattr(vampbic, name).__doc__
        assert f"`{name}" in (DOCS / "api.md").read_text()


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
