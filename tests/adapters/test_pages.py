"""The pages, in a real browser."""

import os
import shutil

import pytest

import vampbic
from support import SAMPLES, SPEAKERS, expected, invoke, needs, wait_for
from vampbic import Annotation, Segment

STATE = "const a = document.querySelector('audio'); return [a.paused, a.currentTime]"


@pytest.fixture(scope="module")
def browser():
    needs("chromium", "chromedriver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "--headless --disable-gpu --disable-quic --disable-background-networking --mute-audio"
    for flag in [*flags.split(), *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def plays(browser, start, end):
    def is_inside():
        paused, time = browser.execute_script(STATE)
        return not paused and start < time < end

    return wait_for(is_inside, seconds=20)


def buttons(browser, lane=0):
    return browser.find_elements("css selector", ".lane")[lane].find_elements("tag name", "button")


@pytest.mark.slow
def test_a_click_or_a_key_plays_that_segment_and_no_more(browser, tmp_path):
    from selenium.webdriver import Keys

    audio = tmp_path / "first" / "a #1 é'?.ogg"
    audio.parent.mkdir()
    shutil.copy(SPEAKERS, audio)
    hostile = "</button><img src=x onerror=alert(1)>"
    labels = Annotation((Segment(0, 20, hostile), Segment(20, 21, "B"), Segment(30, 50, "C")))
    vampbic.save(labels, audio.parent / "pages" / "a.html", audio=audio)
    moved = audio.parent.rename(tmp_path / "moved")
    browser.get((moved / "pages" / "a.html").as_uri())

    assert buttons(browser)[0].get_attribute("textContent") == hostile
    buttons(browser)[1].click()
    assert plays(browser, 20, 21)
    wait_for(lambda: browser.execute_script(STATE)[0])
    assert browser.execute_script(STATE)[1] == pytest.approx(21, abs=0.5)
    browser.switch_to.active_element.send_keys(Keys.ARROW_RIGHT)
    assert plays(browser, 30, 50)
    browser.switch_to.active_element.send_keys(Keys.SPACE)
    assert browser.execute_script(STATE)[0]
    assert not browser.get_log("browser")
    assert "http" not in (moved / "pages" / "a.html").read_text()


@pytest.mark.slow
def test_a_page_without_its_recording_asks_for_it(browser, tmp_path):
    vampbic.save(Annotation(expected().segments), tmp_path / "a.html")
    browser.get((tmp_path / "a.html").as_uri())
    chooser = browser.find_element("css selector", ".missing input")
    assert chooser.is_displayed()
    chooser.send_keys(str(SPEAKERS))
    buttons(browser)[2].click()
    assert plays(browser, expected()[2].start, expected()[2].end)


@pytest.mark.slow
def test_the_report_plays_a_disagreement_in_matching_colours(browser, tmp_path):
    from selenium.webdriver import Keys

    folder = tmp_path / "audio"
    folder.mkdir()
    for suffix in (".ogg", ".txt"):
        shutil.copy(SAMPLES / f"speakers{suffix}", folder)
    reference = vampbic.load(folder / "speakers.txt")
    # So that numbering each lane's labels on its own would give other colours.
    shifted = Annotation((Segment(0, 0.01, "Cough"), *reference))
    vampbic.save(shifted, folder / "speakers.txt", overwrite=True)
    done = invoke("compare", folder, "-o", tmp_path, "--with", "auto", "--with", "auto,sources=1")
    browser.get((tmp_path / "report.html").as_uri())

    assert "Use auto: its F is" in done.stderr
    assert "Use auto: its F is" in browser.find_element("tag name", "p").text
    true, found = (
        [each.value_of_css_property("background-color") for each in buttons(browser, lane)]
        for lane in (0, 1)
    )
    assert true[-len(found) + 1 :] == found[1:]
    buttons(browser)[4].click()
    browser.switch_to.active_element.send_keys(Keys.ARROW_DOWN)
    assert browser.switch_to.active_element == buttons(browser, 1)[3]
    assert plays(browser, expected()[3].start, expected()[3].end)


def test_a_result_shows_itself_in_a_notebook():
    shown = expected().renamed({"Speaker 1": "<Ana>"})._repr_html_()
    assert shown.count("<button") == len(expected())
    assert "&lt;Ana&gt;" in shown
    assert "<script" not in shown
    figure = expected().plot()
    assert [axes.get_ylabel() for axes in figure.axes] == ["Hz", "", "Change"]
    assert figure._repr_png_().startswith(b"\x89PNG")
