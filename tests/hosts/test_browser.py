"""The built page in Chromium, with the network off. Screenshots go to target/screenshots."""

import csv
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import waitscope
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "target/share/waitscope/waitscope.html"
expect.set_options(timeout=30_000)


def run(*arguments):
    return subprocess.run(["waitscope", *arguments], capture_output=True, text=True)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # Chromium's sandbox does not start for root, as in a container.
        is_root = os.geteuid() == 0
        path = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, chromium_sandbox=not is_root)


class Tab:
    def __init__(self, page):
        self.page = page

    def visit(self, address=None):
        self.page.goto(address or PAGE.as_uri())
        return self.shows(re.compile(r"\w"))

    def shows(self, text):
        expect(self.page.locator("#screen")).to_contain_text(text)
        return self

    def says(self, text):
        expect(self.page.locator("#notice")).to_contain_text(text)
        return self

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)
        return self

    def command(self, line):
        self.page.keyboard.type(f":{line}\n")
        return self

    def open(self, path):
        self.page.set_input_files("#file", path)
        return self

    def downloaded(self, line, path):
        with self.page.expect_download() as download:
            self.command(line)
        download.value.save_as(path)
        return path

    def shoot(self, name):
        self.page.screenshot(path=ROOT / f"target/screenshots/{name}.png")
        return self


@pytest.fixture
def tab(browser):
    context = browser.new_context(
        offline=True,
        viewport={"width": 1360, "height": 760},
        color_scheme="dark",
        permissions=["clipboard-read", "clipboard-write"],
    )
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda it: it.url.startswith(("file:", "blob:")) or faults.append(it.url))
    yield Tab(page).visit()
    context.close()
    assert faults == []


def test_a_sample_is_stepped_through_by_keys_and_buttons(tab):
    tab.shows("Waves and registers").shoot("start").press("Tab Enter").shows("step 1/")
    tab.press("s s").shows("step 3/")
    tab.page.get_by_role("button", name="Back").click()
    tab.shows("step 2/").press("w").shows("too-weak").shoot("sample")
    tab.page.get_by_role("button", name="Light/dark").click()
    tab.page.set_viewport_size({"width": 720, "height": 480})
    expect(tab.page.locator("html")).to_have_css("color-scheme", "light")
    tab.page.wait_for_function("() => document.querySelectorAll('#screen div').length < 30")
    tab.shoot("light")


def test_a_solved_lesson_survives_a_reload_and_is_graded(tab, tmp_path):
    tab.press("Enter").shows("page 1/6").shoot("lesson-text").press("> > > > >")
    tab.shows("vmcnt(?)").shoot("lesson-blank").press("0 Enter").shows("Right.")
    tab.page.reload()
    tab.shows("✓").press("Enter > > > > >").shows("✓ solved")
    results = tab.downloaded("hand-in =Student", tmp_path / "results.ron")
    [row] = csv.DictReader(run("grade", results).stdout.splitlines())
    assert (row["student"], row["solved"], row["waves"]) == ("'=Student", "1", "1")


def test_a_code_object_has_the_findings_of_the_command_line(tab, tmp_path):
    binary = tmp_path / "race.o"
    assemble = ["clang-22", "-c", "-target", "amdgcn-amd-amdhsa", "-o", binary]
    source = ROOT / "samples/lds_dma_race.s"
    target = re.search(r"gfx\w+", source.read_text())[0]
    subprocess.run([*assemble, f"-mcpu={target}", source], check=True)
    findings = json.loads(run("check", binary, "--format=json").stdout)["findings"]
    assert findings[0]["severity"] == "error"
    tab.open(binary).shows("race.o")
    # A trace holds every wait and finding.
    ours = tab.downloaded("record race.ron", tmp_path / "race.ron")
    assert ours.read_text() == run("record", binary, "-o", "-").stdout.replace(f"{tmp_path}/", "")
    tab.command(findings[0]["line"])
    errors = sum(it["severity"] == "error" for it in findings)
    tab.shows(f"{errors} errors").shows(findings[0]["message"][:30]).shoot("binary")


def test_a_link_opens_the_same_place(tab):
    tab.open("samples/too_weak.s").shows("too_weak.s").press("w").command("link").shows("opied")
    link = tab.page.evaluate("navigator.clipboard.readText()")
    other = Tab(tab.page.context.new_page()).visit(link).shows("line 5 · too-weak").shoot("link")
    other.page.goto(link[:-20])
    other.says("damaged")


def test_bad_input_gets_the_message_of_the_terminal(tab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bad.s").write_text('.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\nv_mov_b32 v0, <b>\n')
    tab.open("bad.s").says(run("explain", "bad.s").stderr.strip().removeprefix("error: "))


def test_pasted_code_is_edited_and_saved(tab, tmp_path):
    tab.page.evaluate(
        "text => navigator.clipboard.writeText(text)", Path("samples/too_weak.s").read_text()
    )
    tab.press("Control+v").shows("too-weak").command("5").press("i")
    tab.page.keyboard.type("s_waitcnt vmcnt(0)\n")
    assert waitscope.check(tab.shows("vmcnt(0)").downloaded("write k.s", tmp_path / "k.s"))


def test_an_exported_page_keeps_text_as_text(tab, tmp_path):
    source, markup = tmp_path / "k.s", "</script><img src=x>"
    source.write_text(Path("samples/too_weak.s").read_text().replace("v_add", f"; {markup}\nv_add"))
    exported = waitscope.page(source, line=5)
    exported.save(tmp_path / "k.html")
    tab.visit((tmp_path / "k.html").as_uri()).shows("line 5 · too-weak")
    again = tab.downloaded("export again.html", tmp_path / "again.html")
    tab.visit(again.as_uri()).shows("line 5 · too-weak")
    assert markup not in exported.html + again.read_text()
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{exported._repr_html_()}")
    tab.page.goto((tmp_path / "notebook.html").as_uri())
    expect(tab.page.frame_locator("iframe").locator("#screen")).to_contain_text("too-weak")


def test_long_work_can_be_stopped(tab, tmp_path):
    long = tmp_path / "long.s"
    body = "global_load_dword v1, v0, s[0:1]\nv_mov_b32 v2, v1\n" * 400_000
    long.write_text(f'.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\n{body}s_endpgm\n')
    tab.open("samples/too_weak.s").shows("too_weak.s").open(long)
    expect(tab.page.locator("#busy")).to_be_visible()
    tab.press("Escape").says("Stopped.").press("w").shows("line 5 · too-weak")
