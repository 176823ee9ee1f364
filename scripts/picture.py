"""Take the README's picture of the page. Needs Chromium on the PATH."""

import shutil
from pathlib import Path

import spacy
from playwright.sync_api import sync_playwright

from spacy_gramtools import render

TEXTS = {
    "de": "Nach der Probe, fragte Anna Weber ob wir mit den Bus nach Hamburg fahren.",
    "en": "However Maria didn't went to London becuase she was tierd. "
    "She bought apples pears and plums.",
}


def main() -> None:
    docs = []
    for lang, text in TEXTS.items():
        nlp = spacy.blank(lang)
        for name in ("comma_restorer", "grammar_corrector", "charcnn_ner"):
            nlp.add_pipe(name)
        docs.append(nlp(text))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(
            viewport={"width": 860, "height": 215}, device_scale_factor=2
        )
        tab.set_content(render(docs))
        tab.locator(".edit").nth(1).hover()
        tab.screenshot(path=Path(__file__).parents[1] / "docs/page.png")


if __name__ == "__main__":
    main()
