"""The pages in Chromium, as people use them."""

import shutil

import pytest

from mcp_conformance import cli
from mcp_conformance.reports import files
from tests.reports import samples

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")]
CHECK = "errors/unknown-method"
FINDING = f'[id="{CHECK}"]'
PHONE = {"width": 375, "height": 667}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    for name, report in {"shop": samples.crowded(), "clean": samples.clean(), "odd #1": samples.broken()}.items():
        (folder / name).mkdir()
        files.write_all(report, folder / name)
    cli.main(["matrix", *map(str, sorted(folder.iterdir())), f"--output={folder / 'matrix.html'}"])
    return folder


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, site):
    """With the report open. A script error, or anything that the page's policy blocks, fails the test."""
    page, errors = browser.new_page(permissions=["clipboard-read", "clipboard-write"], offline=True), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.goto((site / "shop/report.html").as_uri())
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def expect(browser):
    return pytest.importorskip("playwright.sync_api").expect


def test_a_link_opens_its_check_in_a_tab_that_already_shows_the_report(page, expect):
    address = page.url
    page.select_option("[name=outcome]", "warned")
    page.goto(f"{address}#errors/check-2@{samples.OLD}")
    panel = page.locator('[id="errors/check-2"] dl:visible')
    expect(panel).to_be_in_viewport()
    expect(panel).to_have_attribute("data-panel", samples.OLD)


def test_filters_are_in_the_address_and_back_undoes_them(page, expect):
    page.select_option("[name=outcome]", "failed")
    page.select_option("[name=revision]", samples.OLD)
    assert page.url.endswith(f"#?outcome=failed&revision={samples.OLD}")
    page.reload()
    expect(page.locator(".check:visible")).to_have_count(1)
    expect(page.locator(f"{FINDING} .command:visible")).to_contain_text(f"--mcp-revision={samples.OLD}")
    expect(page.locator("#findings .count")).to_have_text("1 result of 1 check")
    page.go_back()
    expect(page.locator(".check:visible")).to_have_count(4)
    page.go_back()
    expect(page.locator("[name=outcome]")).to_have_value("")
    expect(page.locator(".verdict")).to_be_visible()


def test_a_total_and_a_cell_lead_to_as_many_results_as_they_count(page, expect):
    page.click(".totals .passed a")
    expect(page.locator(".count:visible")).to_contain_text("250 results")
    page.click("text=Show everything")
    page.click(f'.cell[href="#?area=errors&revision={samples.NEW}"]')
    expect(page.locator("#passed .count")).to_contain_text("16 results")


@pytest.mark.parametrize(
    ("words", "found"), [("keyERROR", FINDING), ("item_999", ".usage tr"), ("vs code", ".hosts tr")]
)
def test_search_is_the_first_stop_and_its_results_are_on_the_screen(page, expect, words, found):
    page.keyboard.press("Tab")
    page.mouse.wheel(0, 3000)
    page.keyboard.type(words)
    expect(page.locator(f"{found}[data-item]:visible")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("[name=search]")).to_have_value("")


def test_a_command_is_copied_by_keyboard(page, expect):
    page.locator(f'.fixes a[href="#{CHECK}"]').press("Enter")
    expect(page.locator(f"{FINDING} > summary")).to_be_focused()
    for _ in range(5):  # two revisions, the link, the clause, and the button
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".copy:focus")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").endswith(f"-k {CHECK}")


def test_a_cell_of_the_matrix_opens_by_keyboard_and_leads_to_its_finding(page, expect, site):
    page.goto((site / "matrix.html").as_uri())
    cell = page.locator("tr", has_text=CHECK).locator(".cause").first
    cell.locator("summary").press("Enter")
    expect(cell.get_by_text("expected -32601").first).to_be_visible()
    cell.get_by_text("The finding in its report").press("Enter")
    expect(page.locator(f"{FINDING} dl:visible")).to_be_in_viewport()
    assert "odd%20%231" in page.url


@pytest.mark.parametrize("name", ["shop/report.html", "matrix.html"])
def test_nothing_is_off_the_screen_of_a_phone(page, site, name):
    page.set_viewport_size(PHONE)
    page.goto((site / name).as_uri())
    page.eval_on_selector_all("details", "all => all.forEach((each) => each.open = true)")
    widths = "all => all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.className)"
    assert page.eval_on_selector_all("html, .card", widths) == []
