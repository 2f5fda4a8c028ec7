import shutil

import pytest

from tests.review import studio
from validate_layout.run.export import case_of
from validate_layout.run.saved import pair_of
from validate_layout.store.exports import load_result

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
LAPTOP = {"viewport": {"width": 1366, "height": 680}}
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright is open, no other test can start an event loop."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not BROWSER:
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def visit(browser):
    """Opens a page as a file. It may neither complain nor ask for anything else."""
    contexts, trouble = [], []

    def open_page(path, *, phone=False, scripts=True):
        contexts.append(
            browser.new_context(offline=True, java_script_enabled=scripts, **(PHONE if phone else LAPTOP))
        )
        page, address = contexts[-1].new_page(), path.absolute().as_uri()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda sent: sent.url.startswith((address, "data:")) or trouble.append(sent))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture(scope="package")
def measured(tmp_path_factory):
    root = tmp_path_factory.mktemp("measured")
    project = studio.make_project(root)
    studio.validate(project, "--no-images")
    for name in ("japandi", "loft"):
        case = case_of(pair_of(load_result(project / f"renders/diff_{name}_result.json")))
        key = case.next_key()
        seen = studio.window_only_in(key.label_of("reference")) if name == "loft" else {}
        case.record(key, studio.answer_to(case.packet(key).prompt, **seen), blind=True)
    return root


@pytest.fixture
def project(measured, tmp_path):
    """In the folder where `command` runs. Its renders are japandi, a PASS, and loft, a FAIL."""
    shutil.copytree(measured / "projects", tmp_path / "projects")
    return tmp_path / "projects/Smith flat"


@pytest.fixture
def validate(command, project):
    return lambda *words, project=project: command("--project", project, "--jobs", 1, "--no-images", *words)
