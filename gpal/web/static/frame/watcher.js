// Keeps a manager's open page from outliving its sign-in or its project.

const WATCH_MS = 2000;
const TIMEOUT_MS = 20_000;

let page = null;
let asking = false;

/** Watch for a change from `state`, which the page was drawn with. `redraw` runs the page again. */
export function watch(slug, state, redraw) {
  page = { slug, state, redraw };
}

async function check() {
  if (!page || asking || document.hidden) return;
  const drawn = page;
  asking = true;
  const now = await stateOf(drawn.slug);
  asking = false;
  if (!now || drawn !== page) return;
  if (now.manager !== drawn.state.manager) {
    // Streamlit reads the cookie only as it connects.
    page = null;
    location.reload();
  } else if (now.project !== drawn.state.project) {
    drawn.redraw();
  }
}

/** Null during an outage, which changes nothing. */
async function stateOf(slug) {
  try {
    const options = { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) };
    const response = await fetch(`/watch/page?project=${encodeURIComponent(slug)}`, options);
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

// On its way to a page, Streamlit leaves addresses with no project in the history. Going back to
// one would show whichever project is open by then, so each gives way to the next.
const pushState = history.pushState.bind(history);
history.pushState = (...entry) => {
  const passing = page?.slug && !new URLSearchParams(location.search).has("project");
  return passing ? history.replaceState(...entry) : pushState(...entry);
};

// On a phone the sidebar covers the page. Streamlit closes it only after its own list of pages.
addEventListener("click", ({ target }) => {
  if (!target.closest?.(".st-key-pages a") || !matchMedia("(width < 768px)").matches) return;
  document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
});

setInterval(check, WATCH_MS);
addEventListener("pageshow", check);
document.addEventListener("visibilitychange", check);
