"""The guides, followed in the window: what they quote is what it shows."""

from pathlib import Path

from PySide6.QtWidgets import QAbstractButton, QLabel, QTextBrowser

DOCS = Path(__file__).parents[3] / "docs"


class Guide:
    def __init__(self, app, name):
        self.app, self.text = app, " ".join((DOCS / f"{name}.md").read_text("utf-8").split())

    def _visible(self, kind):
        owner = self.app.dialog() or self.app.window
        return [widget for widget in owner.findChildren(kind) if widget.isVisible()]

    def press(self, name):
        assert f"**{name}**" in self.text
        buttons = self._visible(QAbstractButton)
        self.app.click(next(own for own in buttons if own.text().replace("&", "") == name))

    def quotes(self, words):
        assert words in self.text
        shown = [label.text() for label in self._visible(QLabel)]
        shown += [page.toPlainText() for page in self._visible(QTextBrowser)]
        assert words in " ".join(shown)

    def counts(self, sentence):
        """With the clusters' sizes in place of the braces."""
        assert sentence.format(*self.app.shown.result.sizes) in self.text


def test_a_first_clustering(app):
    guide = Guide(app, "first-clustering")
    for name in "Blobs", "Place centroids", "Assign points", "Move centroids", "Run":
        guide.press(name)
    guide.counts("four clusters of {3} points")
    guide.quotes("Silhouette 0.79 (strong)")
    app.sample("moons")
    guide.press("Run")
    guide.press("DBSCAN")
    guide.counts("moons of {} and {} points")


def test_segment_a_survey(app):
    guide = Guide(app, "survey")
    app.sample("survey")
    app.page("Data")
    guide.quotes("Decided for you")
    app.tick_column("Age")
    guide.press("Find clusters")
    guide.quotes("3 clear groups")
    guide.counts("of {}, {} and {} people")
    app.chart("Check")
    guide.quotes("Every cluster holds up.")
    guide.press("Profiles")
    guide.quotes("against 34% overall")
    guide.press("Use the suggested names")


def test_customers_from_purchases(app):
    guide = Guide(app, "purchases")
    app.sample("purchases")
    guide.press("One row for each customer")
    guide.press("Find clusters")
    guide.quotes("3 clear groups")
    guide.counts("of {}, {} and {} customers")
    app.type_in(app.window.method.finder.segments, 4)
    guide.press("Find clusters")
    guide.quotes("4 groups that run into each other")
    guide.press("Profiles")
    guide.press("Use the suggested names")
    for name in "Frequent, recent", "High spend, recent", "Low spend, recent", "Lapsed, low spend":
        guide.quotes(name)
    guide.counts("| Frequent, recent | {} |")
    app.command("predict")
    guide.press("Use next month's file")
    for words in "271 stayed and 19 moved", "16 are new, and 11 are gone", "The clusters still fit":
        guide.quotes(words)
