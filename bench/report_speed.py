"""The size of the report, and the time that a browser takes to open it."""

import shutil
import time
from collections.abc import Iterator

from playwright.sync_api import sync_playwright

import clouds
import graintouch as gt
from harness import Bench, Row


def report(bench: Bench) -> Iterator[Row]:
    """Seconds in headless Chromium, until the finished picture is drawn."""
    yield ["Cloud", "Analysis, MB", "Opens in", "Audit, MB", "Opens in"]
    file = bench.folder / "page.html"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for recipe in clouds.bed, clouds.cloud, clouds.powerlaw, clouds.agglomerates:
            grains = bench.load(recipe)
            frame = gt.Frame(grains[:, :3], grains[:, 3])
            lossy = gt.audit(frame, cell_size=float(frame.radii.mean()))
            row = [recipe.__name__]
            for result, drawn in (gt.analyze(frame), "[aria-busy=false]"), (lossy, "svg circle"):
                result.write_report(file)
                with browser.new_page() as page:
                    start = time.perf_counter()
                    page.goto(file.as_uri())
                    page.locator(drawn).first.wait_for()
                    row += [
                        f"{file.stat().st_size / 1e6:.1f}",
                        f"{time.perf_counter() - start:.1f}",
                    ]
            yield row
