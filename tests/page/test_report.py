"""The report in headless Chromium, against the reference case and the command's own figures."""

import json
import os
import pickle
import re
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import graintouch as gt
from helpers import (
    REFERENCE,
    double_loop,
    dump_of,
    random_grains,
    refusal,
    run,
    save,
    save_grains,
    summary,
)

CASE = """
pack = {shape = "cloud", count = 200, spread = 1e-4, species.al.diameter = 25e-6}
material.al = {density = 2400, youngs_modulus = 1e6, poisson_ratio = 0.3}
attraction.strength = 3000
merging.rule = "contact"
burning = {flux = 4, oxide_share = 0.2}
time.duration = 1e-4
"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert str(folder / "graintouch-demo.html") in run("demo", cwd=folder).stdout
    return folder / "graintouch-demo.html"


def panel(page):
    return page.get_by_role("tabpanel")


def shown(page):
    """Each label's value."""
    return panel(page).evaluate(
        "panel => Object.fromEntries([...panel.querySelectorAll('dt')]"
        ".map(term => [term.textContent, term.nextSibling.textContent]))"
    )


def counts(page, *labels):
    return tuple(int(shown(page)[label].split()[0].replace(",", "")) for label in labels)


def data_of(file):
    return json.loads(re.search(r'id="data">([^<]*)</script>', Path(file).read_text())[1])


def slide(page, name, text):
    """By the keyboard, until the slider's value starts with `text`."""
    slider = panel(page).get_by_role("slider", name=name).first
    slider.press("Home")
    for _ in range(20):
        if slider.get_attribute("aria-valuetext").split()[0] == text:
            return
        slider.press("ArrowRight")
    pytest.fail(f"{name} has no stop at {text}")


def picture(page):
    canvas = panel(page).locator("canvas")
    expect(canvas).to_have_attribute("aria-busy", "false")
    return canvas.evaluate("canvas => canvas.toDataURL()")


def visit_every_view(page):
    for tab in page.get_by_role("tab").all():
        tab.click()
        page.evaluate("new Promise(done => setTimeout(() => requestAnimationFrame(done), 60))")
        assert not re.search("NaN|Infinity|null|false", panel(page).inner_text())
        assert "NaN" not in panel(page).inner_html()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_analysis_shows_the_reference_case(show, demo):
    page = show(demo)
    labels = "Grains", "Contacts", "Agglomerates", "Lone grains", "Largest agglomerate"
    assert counts(page, *labels) == (2400, 1539, 262, 1053, 386)
    assert shown(page)["Exposed area"] == "2.253463"


def test_the_distributions_are_those_of_numpy(demo):
    frame = gt.read(REFERENCE)
    analysis, data = gt.analyze(frame), data_of(demo)["analysis"]
    lone = 2 * frame.radii[analysis.grains["agglomerate"] < 0]
    bodies = np.concatenate([lone, analysis.agglomerates["equivalent_diameter"]])
    edges = data["sizes"]["low"] + data["sizes"]["high"][-1:]
    for name, diameters in ("grains", 2 * frame.radii), ("bodies", bodies):
        for basis, weights in ("number", diameters**0), ("volume", diameters**3):
            shares = np.histogram(diameters, edges, weights=weights)[0] / weights.sum()
            assert data["sizes"][f"{name}_by_{basis}"] == pytest.approx(shares)
    links = np.minimum(analysis.grains["coordination"], 24)
    assert data["coordination"]["grains"] == np.bincount(links).tolist()


def test_the_cloud_turns_zooms_slices_and_picks(show, demo):
    page = show(demo)
    canvas = page.locator("canvas")
    pictures = [picture(page)]
    for change in (
        lambda: canvas.press("ArrowLeft"),
        lambda: canvas.press("+"),
        lambda: page.get_by_label("Size", exact=True).check(),
        lambda: page.get_by_label("Exposed share").check(),
        lambda: page.get_by_role("slider", name="Slice").fill("50"),
    ):
        change()
        pictures.append(picture(page))
    assert len(set(pictures)) == len(pictures)
    page.get_by_role("button", name="Reset the view").click()
    page.get_by_label("Show agglomerate 0").first.click()
    assert counts(page, "Agglomerate", "Grains") == (0, 386)
    canvas.press("Escape")
    assert "Agglomerate" not in shown(page)


def test_a_click_picks_the_agglomerate_in_front(show):
    rows = [[0, 0, z, 1] for z in (-30, -29, -28, 0, 0.5, 28, 29, 30)]
    run("analyze", save_grains("three.csv", rows), "--report", "page.html")
    page = show("page.html")
    picture(page)
    page.locator("canvas").click()
    assert counts(page, "Grains", "Least grain id") == (2, 3)


def test_the_audit_follows_its_controls_through_the_reference_table(show, demo):
    page = show(demo, "Audit")
    red = page.locator(".missed path, .elsewhere path")
    for ratio, shell, stencil, split, checks, lookups, missed, verdict in [
        ("0.25", "1", "Whole", False, 5015, 64800, 104, "Unsafe: 104 contacts missed"),
        ("0.25", "4", "Whole", False, 125548, 1749600, 0, "Safe"),
        ("0.5", "1", "Whole", False, 38914, 64800, 0, "Unsafe, though lucky here"),
        ("1", "1", "Whole", False, 269450, 64800, 0, "Safe"),
        ("1", "1", "Whole", True, 41229, 64773, 0, "Safe"),
        ("1", "1", "No corners", False, 195841, 45600, 1, "Unsafe: 1 contact missed"),
    ]:
        slide(page, "Sector size", ratio)
        slide(page, "Shell", shell)
        panel(page).get_by_label(stencil).check()
        panel(page).get_by_label("Split off").set_checked(split)
        labels = "Distance checks", "Lookups", "Missed contacts"
        assert counts(page, *labels) == (checks, lookups, missed)
        expect(page.locator(".verdict strong")).to_have_text(verdict)
        if missed:
            page.get_by_role("button", name="next miss").press("Enter")
        assert (red.count() > 0) == (missed > 0)
    expect(panel(page)).to_contain_text(re.compile("Grains (835 and 1704|1704 and 835)"))
    expect(panel(page).get_by_role("table").first).to_have_text(
        re.compile(r"262277.*1,0531,078.*386197.*2\.2534632\.275472")
    )


@pytest.mark.parametrize("box", [[], ["--box", "6,0,0,2,6,0,1,-1,6", "--periodic", "xz"]])
def test_every_setting_has_the_figures_of_its_own_audit(box):
    grains = random_grains(300, edge=6)
    grains[5, 3] = 1.5
    options = ["--cell-size", 0.11, "--shell", 11, "--gap", 0.05, *box, "--report", "page.html"]
    run("audit", save_grains("grains.csv", grains), *options, status=1)
    survey = data_of("page.html")["audit"]["survey"]
    grids, settings = survey["grids"], survey["settings"]
    cell = np.array([[6, 0, 0], [2, 6, 0], [1, -1, 6.0]]) if box else None
    frame = gt.Frame(grains[:, :3], grains[:, 3], box=gt.Box(cell, "xz") if box else None)
    assert sum(settings["audited"]) == 1
    for row in range(0, len(settings["shell"]), 3):
        grid, choice = divmod(row, 11)
        audit = gt.audit(
            frame,
            gap=0.05,
            **{name: grids[name][grid] for name in ("cell_size", "split_largest")},
            **{name: settings[name][row] for name in ("shell", "stencil")},
        )
        for name in "guaranteed", "missed", "distance_checks", "lookups", "required_shell":
            assert settings[name][row] == getattr(audit, name)
        drawn = survey["contacts"][f"missed_{grid}"]
        assert sum(bits >> choice & 1 for bits in drawn) == audit.missed
    spans = np.array(survey["projection"]) @ [survey["contacts"]["d" + axis] for axis in "xyz"]
    lengths = [
        np.linalg.norm(grains[j, :3] - grains[i, :3] + (np.dot(shift, cell) if box else 0))
        for i, j, *shift in double_loop(grains, cell, (1, 0, 1), 0.05)
    ]
    assert np.sort(np.linalg.norm(spans, axis=0)) == pytest.approx(sorted(lengths))


def test_a_list_shows_its_own_misses(show):
    grains = random_grains()
    pairs = "".join(f"{i},{j}\n" for i, j, *_ in double_loop(grains)[2:])
    theirs = save("theirs.csv", "i,j\n" + pairs)
    run("audit", save_grains("g.csv", grains), "--pairs", theirs, "--report", "p.html", status=1)
    page = show("p.html")
    expect(page.locator(".verdict")).to_contain_text("2 missed, 0 extra")
    expect(page.locator(".missed path, .elsewhere path")).to_have_count(2)
    page.get_by_label("A sector grid").check()
    expect(page.locator(".verdict strong")).to_have_text("Safe")


def test_the_cheapest_sector_moves_with_the_cost_of_a_lookup(show, demo):
    page = show(demo)
    page.get_by_role("tab", name="Analysis").press("ArrowLeft")
    assert counts(page, "Its shell", "Its total cost") == (1, 269450 + 64800)
    page.get_by_role("slider", name="Cost of a lookup").fill("-2")
    assert counts(page, "Its shell", "Its total cost") == (4, 125548 + 17496)
    reach = page.get_by_role("img", name="Reach of the stencil")
    expect(reach).to_contain_text("(k + ½)·s")
    page.get_by_label("Pin the grain").press("Space")
    expect(reach).not_to_contain_text("½")


def test_a_run_has_its_series_and_saves_a_plot(show):
    last = summary("run", save("case.toml", CASE), "--report", "out/page.html")
    page = show("out/page.html")
    assert counts(page, "Grains", "Merges") == (last["grains"], last["merges"])
    for name in "Agglomerate count", "D43", "Largest grain", "Exposed area", "Ledger: mass":
        expect(page.get_by_role("img", name=name, exact=True)).to_contain_text("Time (µs)")
    picture(page)
    with page.expect_download() as download:
        page.get_by_role("figure", name="Burn rate").get_by_role("button").press("Enter")
    saved = ET.parse(download.value.path()).getroot()
    assert saved.tag == "{http://www.w3.org/2000/svg}svg"
    assert "kg/s" in "".join(saved.itertext())
    assert "No such file" in refusal("run", "case.toml", "--overwrite", "--report", "no/page.html")
    assert Path("out/checkpoint.gt").exists()


def test_a_trajectory_gives_one_page_or_one_for_each_frame(show):
    frames = [[[0, 0, 0, 1], [1.5, 0, 0, radius]] for radius in (0.2, 3, 4)]
    dump = save("run.dump", dump_of(frames))
    run("analyze", dump, "--frame", "all", "--report", "all.html")
    assert data_of("all.html")["series"]["columns"]["agglomerates"] == [0, 1, 1]
    visit_every_view(show("all.html"))
    run("analyze", dump, "--frame", "all", "--report", "page_*.html")
    assert data_of("page_0.html")["analysis"]["statistics"]["lone_grains"] == [2]
    run("audit", dump, "--frame", "all", "--cell-size", 2, "--report", "a.html", status=1)
    assert data_of("a.html")["source"]["frame"] == 1


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [[1, 2, 3, 0]],
        [[0, 0, 0, 1], [0, 0, 0, 1]],
        [[0, 0, 0, 1e-30], [1e-30, 0, 0, 1e-30], [1e30, 0, 0, 0]],
    ],
)
def test_odd_clouds_fit_a_narrow_window(show, rows):
    grains = save_grains("odd.csv", np.reshape(rows, (-1, 4)))
    run("analyze", grains, "--report", "analysis.html")
    run("audit", grains, "--cell-size", 0.5, "--report", "audit.html", status=None)
    for file in "analysis.html", "audit.html":
        page = show(file)
        page.set_viewport_size({"width": 360, "height": 700})
        visit_every_view(page)


def test_a_files_name_stays_text(show):
    name = "<!--<script><img src=x onerror=alert(1)>&amp;'\"é.csv"
    Path("<").mkdir()
    file = save_grains("</script>" + name, random_grains())
    run("analyze", file, "--report", "page.html")
    assert data_of("page.html")["source"]["file"] == file
    expect(show("page.html").get_by_role("heading", level=1)).to_have_text(file)
    run("analyze", save_grains(os.fsdecode(b"\xff.csv"), random_grains()), "--report", "page.html")
    assert data_of("page.html")["source"]["file"] == "\ufffd.csv"


def test_a_report_changes_no_result_and_replaces_no_input():
    plain = summary("analyze", REFERENCE)
    for key, value in summary("analyze", REFERENCE, "--report", "p.html").items():
        expected = plain.get(key, "p.html")
        assert value == (pytest.approx(expected, 1e-13) if isinstance(value, float) else expected)
    grains = save_grains("grains.html", random_grains())
    assert "is an input" in refusal("analyze", grains, "--report", grains)
    assert "must end in .html" in refusal("analyze", grains, "--report", "other.csv")


def test_a_large_cloud_is_drawn_in_part_and_says_so(show):
    rng = np.random.default_rng(1)
    gt.analyze(rng.random((260_000, 3)) * 1e6, rng.uniform(1e-3, 1, 260_000)).write_report("p.html")
    assert Path("p.html").stat().st_size < 25e6
    expect(panel(show("p.html"))).to_contain_text("Only the 250,000 grains nearest the middle")


def test_a_notebook_displays_the_same_page(show):
    run("analyze", REFERENCE, "--report", "page.html")
    frame = gt.read(REFERENCE)
    results = gt.analyze(frame), gt.audit(frame, cell_size=0.015), gt.run(save("c.toml", CASE))
    frame.radii[:] = 0
    assert pickle.loads(pickle.dumps(results[0])).to_html() == Path("page.html").read_text()
    cells = "".join(pickle.loads(pickle.dumps(result))._repr_html_() for result in results)
    page = show(save("notebook.html", "<!DOCTYPE html><meta charset=utf-8>" + cells))
    for cell, text in enumerate(["2.253463", "104 contacts missed", "Ledger: mass"]):
        expect(page.frame_locator("iframe").nth(cell).locator("main")).to_contain_text(text)
