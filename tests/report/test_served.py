"""The designer's page as an app serves it, against a stand-in that records what is posted."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec
import pytest

from validate_layout.model.decision import PageDecision
from validate_layout.present.report.designer import Served
from validate_layout.run import decisions
from validate_layout.run.pages import designer_page
from validate_layout.run.saved import current_results, saved_results
from validate_layout.store.project import Project


class App(BaseHTTPRequestHandler):
    def do_GET(self):
        results = list(current_results(self.server.project))
        remedies = {result.render: "/remedy" for result in results if result.overall == "FAIL"}
        served = Served("/decide", {"Authorization": "Bearer made-up"}, "/home", remedies)
        self.answer(200, "text/html", designer_page(results, self.server.project, served).html)

    def do_POST(self):
        decision = msgspec.json.decode(
            self.rfile.read(int(self.headers["Content-Length"])), type=PageDecision
        )
        if self.server.is_full or self.headers["Authorization"] != "Bearer made-up":
            return self.answer(507, "application/json", json.dumps({"detail": "the <disk> is full"}))
        results = [r for r in saved_results(self.server.project) if r.render_sha256 == decision.render_sha256]
        decisions.record(decision, results, self.server.project, 0)
        return self.answer(200, "application/json", "{}")

    def answer(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *words):
        pass


@pytest.fixture
def app(project):
    with ThreadingHTTPServer(("127.0.0.1", 0), App) as server:
        server.project, server.is_full = Project(project), False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_each_decision_is_saved_at_once_and_the_last_word_wins(app, browser):
    def tab():
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{app.server_port}/")
        assert page.get_by_role("link", name="Project").get_attribute("href") == "/home"
        page.locator(".cards a", has_text="loft").click()
        page.locator("article.open").wait_for()
        return page

    def after(page, keys):
        page.keyboard.type(keys)
        page.wait_for_function("() => !unsaved().length")
        _, loft = current_results(app.project)
        return loft.overall, loft.review.reason if loft.is_decided else None

    with browser.new_context() as context:
        first, second = tab(), tab()
        assert not first.get_by_role("button", name="Save").count()
        assert first.get_by_role("link", name="Mask and prompt").get_attribute("href") == "/remedy"
        assert after(first, "a")[0] == "PASS"
        second.locator(".open [data-verdict=PASS][aria-pressed=true]").wait_for()
        assert after(second, "u") == ("FAIL", None)
        assert after(first, "aWanted\n") == ("PASS", "Wanted")

        app.is_full = True
        second.keyboard.press("r")
        second.get_by_role("alert").get_by_text("loft is not saved: the <disk> is full.").wait_for()
        assert second.inner_text(".progress").endswith("not saved")
        app.is_full = False
        second.on("dialog", lambda question: question.accept())
        second.reload()
        assert after(second, "")[0] == "FAIL" and second.get_by_role("alert").is_hidden()
        assert after(second, "u") == ("PASS", "Wanted")


def test_only_a_served_page_may_call_a_server():
    assert "connect-src" not in designer_page([], None).html
    assert "'unsafe-inline'; connect-src 'self'\">" in designer_page([], None, Served("/decide")).html
