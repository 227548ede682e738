"""Reading a page's links and forms, and sending a form as a browser without scripts would."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urlencode, urljoin, urlsplit


@dataclass
class Form:
    action: str
    method: str
    fields: list = field(default_factory=list)
    # Each button's words, with what it sends.
    buttons: list = field(default_factory=list)


class Page(HTMLParser):
    """What stands in a page's `main`."""

    def __init__(self, browser, response):
        super().__init__()
        self.browser, self.response, self.links, self.forms = browser, response, [], []
        self.address = response.wsgi_request.get_full_path()
        self.text = " ".join(response.text.partition("<main")[2].split())
        self._words = self._select = None
        self.feed(f"<main {self.text}")

    @classmethod
    def at(cls, browser, address, query=None):
        response = browser.get(address, query, follow=True)
        assert response.status_code == 200, address
        return cls(browser, response)

    def _whole(self, address):
        return urlsplit(self.address).path if address == "?" else urljoin(self.address, address)

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        name, value = own.get("name"), own.get("value") or ""
        if tag == "a":
            self._words = []
            self.links.append((self._words, self._whole(own["href"])))
        elif tag == "form":
            self.forms.append(Form(self._whole(own.get("action", "")), own.get("method", "get")))
        elif tag == "button":
            self._words = []
            self.forms[-1].buttons.append((self._words, [(name, value)] if name else []))
        elif tag in ("input", "select") and name:
            self._select = name
            if tag == "input" and (own.get("type") not in ("checkbox", "radio") or "checked" in own):
                self.forms[-1].fields.append((name, value))
        elif tag == "option" and "selected" in own:
            self.forms[-1].fields.append((self._select, value))

    def handle_data(self, data):
        if self._words is not None:
            self._words += data.split()

    def handle_endtag(self, tag):
        if tag in ("a", "button"):
            self._words = None

    def follow(self, words):
        return self.at(self.browser, next(address for said, address in self.links if words in " ".join(said)))

    def press(self, words, **entered):
        form, sent = next((f, sent) for f in self.forms for said, sent in f.buttons if words in " ".join(said))
        fields = [pair for pair in form.fields if pair[0] not in entered] + sent
        body = urlencode([*fields, *entered.items()], doseq=True)
        if form.method == "get":
            return self.at(self.browser, f"{urlsplit(form.action).path}?{body}")
        options = {"content_type": "application/x-www-form-urlencoded", "headers": {"Referer": self.address}}
        return Page(self.browser, self.browser.post(form.action, body, follow=True, **options))
