"""One browser tab with the editor in it, worked as a translator would."""

from playwright.sync_api import expect

# The page's own record of how long each source sentence was on show, less any wait for the server,
# and kept across reloads. The editor's times are compared with it, so a slow machine cannot fail a
# test.
WITNESS = """
(() => {
  const seen = JSON.parse(sessionStorage.seen ?? "{}");
  let text = null, since = null;
  const note = (now) => {
    if (now === text) return;
    if (since !== null) seen[text] = (seen[text] ?? 0) + (Date.now() - since) / 1000;
    sessionStorage.seen = JSON.stringify(seen);
    [text, since] = [now, null];
    if (now) requestAnimationFrame(() => { if (text === now) since = Date.now(); });
  };
  new MutationObserver(() => {
    const source = document.querySelector("[data-testid=source]");
    note(source && !source.closest("[hidden], [aria-busy]") ? source.textContent : null);
  }).observe(document, {
    subtree: true, childList: true, attributeFilter: ["hidden", "aria-busy"] });
  addEventListener("pagehide", () => note(null));
})();
"""

# Teams use plain HTTP on a LAN, where browsers withhold these. Loopback has them.
PLAIN_HTTP = """
delete Crypto.prototype.randomUUID;
delete Crypto.prototype.subtle;
for (const name of ["locks", "clipboard", "storage", "serviceWorker"])
  delete Navigator.prototype[name];
"""

# Playwright keeps every page visible and focused, so the browser's signals are imitated.
SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
SET_FOCUSED = """focused => {
  document.hasFocus = () => focused;
  dispatchEvent(new Event(focused ? "focus" : "blur"));
}"""

PREFETCHED = """() => JSON.parse(
  Object.entries(localStorage).find(([key]) => key.endsWith(":work"))[1]).next"""

OUTCOME = """source => {
  const text = (part) => document.querySelector(`[data-part=${part}]`).textContent;
  if (text("source") !== source) return "gone";
  return text("notice").startsWith("Not submitted") && "stopped";
}"""


class Tab:
    def __init__(self, page):
        self.page = page
        self.clock = page.clock
        self.press = page.keyboard.press
        self.text = page.get_by_label("Post-edit", exact=True)
        self.source = page.get_by_test_id("source")
        self.curtain = page.get_by_test_id("curtain")
        self.save_state = page.get_by_test_id("save-state")

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def sentence(self, other_than=None):
        """Wait until a sentence has been drawn and can be typed in, and return its source."""
        if other_than:
            expect(self.source).not_to_have_text(other_than)
        expect(self.text).to_be_focused()
        self.page.evaluate("new Promise(requestAnimationFrame)")
        return self.source.text_content()

    def start(self):
        """Start a sentence that came while the editor was waiting, and return its source."""
        expect(self.curtain).to_contain_text("A sentence is ready")
        self.press("Enter")
        return self.sentence()

    def prefetched(self):
        """Wait for the claim that is held in reserve, and return it."""
        return self.page.wait_for_function(PREFETCHED).json_value()

    def append(self, text):
        self.press("Control+End")
        self.page.keyboard.type(text)

    def finish(self, text):
        """Submit `text` for the sentence on show, and return that sentence's source."""
        source = self.sentence()
        self.text.fill(text)
        self.submit()
        return source

    def submit(self):
        """Submit the sentence on show, with a second press if a warning asks for one."""
        source = self.source.text_content()
        self.press("Control+Enter")
        if self.page.wait_for_function(OUTCOME, arg=source).json_value() == "stopped":
            self.page.wait_for_timeout(1000)
            self.press("Control+Enter")
        expect(self.source).not_to_have_text(source)

    def saved(self):
        expect(self.save_state).to_have_text("Saved")

    def spend(self, seconds):
        """Let time pass in one jump, with timers firing late, as they do when throttled."""
        self.clock.fast_forward(round(seconds * 1000))

    def set_hidden(self, hidden):
        self.page.evaluate(SET_HIDDEN, hidden)

    def set_focused(self, focused):
        self.page.evaluate(SET_FOCUSED, focused)

    def seen(self, source):
        return self.page.evaluate("source => JSON.parse(sessionStorage.seen)[source]", source)
