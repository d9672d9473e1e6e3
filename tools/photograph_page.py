"""Takes docs/page.png: the page as it opens, on a laptop and on a phone. Run `make web` first."""

import base64
import shutil
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parents[1]
SITE = "http://localhost/"  # Never contacted: each request is answered from build/web.

_SIDE_BY_SIDE = """
<body style="margin: 0">
<div style="display: inline-flex; gap: 24px; padding: 2px">{}{}</div>
<style>img {{ height: 620px; border: 1px solid #c5cad6; border-radius: 14px }}</style>
"""


def photograph(browser: Browser, width: int, height: int) -> str:
    page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=2)
    page.route(
        "**/*",
        lambda route: route.fulfill(
            path=ROOT / "build/web" / (route.request.url.removeprefix(SITE) or "index.html")
        ),
    )
    page.goto(SITE)
    page.wait_for_selector("#details")
    page.locator("#examples button").first.click()
    page.mouse.move(0, 0)
    picture = base64.b64encode(page.screenshot(full_page=True)).decode()
    return f'<img src="data:image/png;base64,{picture}">'


def main() -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        pictures = photograph(browser, 1040, 620), photograph(browser, 390, 844)
        page = browser.new_page(viewport={"width": 1400, "height": 640}, device_scale_factor=1.5)
        page.set_content(_SIDE_BY_SIDE.format(*pictures))
        page.locator("div").screenshot(path=ROOT / "docs/page.png", omit_background=True)


if __name__ == "__main__":
    main()
