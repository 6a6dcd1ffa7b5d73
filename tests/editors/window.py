"""The editor's window as a person sees and uses it. Every step waits for what it needs, and none for a fixed time."""

import re
import time

from selenium.common import exceptions
from selenium.webdriver import ActionChains, Keys

from .parts import BELL, CHOICES, CLEAR_ALL, DIALOG, EDITORS, HOVER, MESSAGE, NOTIFICATIONS, STATUS

REDRAWN = (exceptions.StaleElementReferenceException, exceptions.ElementNotInteractableException,
           exceptions.ElementClickInterceptedException, exceptions.NoSuchElementException,
           exceptions.JavascriptException)

VISIBLE = "const visible = (css) => [...document.querySelectorAll(css)].filter((each) => each.checkVisibility());"
ROWS = VISIBLE + """
return visible(`.pane:has(.pane-header[aria-label^="${arguments[0]}"]) .monaco-list-row`)
  .sort((a, b) => a.dataset.index - b.dataset.index)
  .map((row) => [row, "  ".repeat(row.ariaLevel - 1) + [".label-name", ".label-description"]
    .map((part) => row.querySelector(part)?.textContent).filter(Boolean).join(" | ")]);
"""


def as_seen(text):
    """Without the word joiners, which take no room."""
    return text.replace("\u2060", "").replace("\xa0", " ")


class Window:
    def __init__(self, browser):
        self.browser = browser
        self.until(lambda: self.all('.activitybar [aria-label="awagc"]'))

    def until(self, condition, limit=60):
        """Returns the condition's first true value. The limit only turns a hang into a failure."""
        deadline = time.monotonic() + limit
        while time.monotonic() < deadline:
            try:
                if value := condition():
                    return value
            except REDRAWN:
                pass
            time.sleep(0.05)
        raise AssertionError("the window never showed it, but:\n" + "\n".join(self.texts("body")))

    def all(self, css):
        return self.browser.execute_script(VISIBLE + "return visible(arguments[0]);", css)

    def texts(self, css):
        script = VISIBLE + "return visible(arguments[0]).map((each) => each.innerText.trim());"
        return [as_seen(text) for text in self.browser.execute_script(script, css)]

    def text(self, css, containing=""):
        return self.until(lambda: next((text for text in self.texts(css) if containing in text), None))

    def click(self, css, containing=""):
        def clicked():
            element = next((each for each in self.all(css) if containing in as_seen(each.text)), None)
            return element and not element.click()
        self.until(clicked)

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def point_at(self, element, right=0, down=0):
        ActionChains(self.browser, duration=0).move_to_element_with_offset(element, right, down).perform()

    def expect_status(self, text):
        self.until(lambda: self.texts(STATUS) == ([text] if text else []))

    def command(self, title):
        """Runs it from the command palette."""
        self.press(Keys.F1)
        self.until(lambda: self.browser.switch_to.active_element.get_attribute("value") == ">")
        self.choose(title)

    def choose(self, text):
        """Types into the open list, and takes the first row once it fits."""
        self.text(CHOICES)
        self.press(text)
        self.until(lambda: text in "".join(self.texts(CHOICES + ".focused")))
        self.press(Keys.ENTER)

    def answer(self, button):
        """Returns what the dialog said."""
        said = self.text(DIALOG)
        self.click(DIALOG + " .monaco-button", button)
        self.until(lambda: not self.all(DIALOG))
        return said

    def notification(self, containing, press=None):
        """Returns its HTML. It looks behind the bell, since toasts expire, and are left out when many come at once."""
        def found():
            if not self.all(NOTIFICATIONS):
                return self.all(BELL)[0].click()
            for each in self.all(NOTIFICATIONS + " .notification-list-item"):
                if containing in as_seen(each.text):
                    markup = each.find_element("css selector", MESSAGE).get_attribute("innerHTML")
                    if press:
                        each.find_element("xpath", f".//a[contains(@class, 'monaco-button') and . = '{press}']").click()
                    return markup
        markup = self.until(found)
        # What the button brings must stay to be seen.
        self.until(lambda: press or not self.all(NOTIFICATIONS) or self.all(CLEAR_ALL)[0].click())
        return markup

    def _rows(self, view):
        return [(row, as_seen(text)) for row, text in self.browser.execute_script(ROWS, view)]

    def rows(self, view="Workspace"):
        """Each as "label | description", indented by its depth."""
        return [text for _, text in self._rows(view)]

    def expect_rows(self, *patterns, view="Workspace"):
        """Waits until the tree is just these rows, in which * stands for anything."""
        whole = "\n".join(re.escape(pattern).replace(r"\*", ".*") for pattern in patterns)
        self.until(lambda: re.fullmatch(whole, "\n".join(self.rows(view))))

    def row(self, containing, view="Workspace"):
        return self.until(lambda: next((row for row, text in self._rows(view) if containing in text), None))

    def expand(self, containing, view="Workspace"):
        def is_open():
            row = self.row(containing, view)
            return row.get_attribute("aria-expanded") == "true" or row.click()
        self.until(is_open)

    def act_on(self, containing, action, view="Workspace"):
        """Presses one of the buttons that a row has while the pointer is on it."""
        def pressed():
            row = self.row(containing, view)
            self.point_at(row)
            return not row.find_element("css selector", f'.action-label[aria-label^="{action}"]').click()
        self.until(pressed)

    def tooltip(self, find, containing):
        """Rests the pointer on what `find` returns. A redraw closes a tooltip, so then it points again."""
        def shown():
            self.point_at(self.all(EDITORS)[0], 250, -300)  # an empty corner
            self.until(lambda: not self.all(HOVER))
            self.point_at(find())
            try:
                return self.until(lambda: next((text for text in self.texts(HOVER) if containing in text), None), 3)
            except AssertionError:
                return None
        return self.until(shown)

    def row_tooltip(self, row, containing, view="Workspace"):
        return self.tooltip(lambda: self.row(row, view), containing)

    def status_tooltip(self, containing):
        return self.tooltip(lambda: self.until(lambda: self.all(STATUS))[0], containing)
