// The JSON routes.

const TIMEOUT_MS = 20_000;
const REFUSALS = [400, 403, 404, 409, 413, 422];

const RETRY_MS = 2000;
const DENIED_RETRY_MS = 20_000;

/** A random id. crypto.randomUUID is missing on plain HTTP, which teams use on a LAN. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** How long to wait after a reply. A revoked link or a closed project seldom comes back soon. */
export function retryAfter({ status, refused }) {
  return refused || status === 401 ? DENIED_RETRY_MS : RETRY_MS;
}

/**
 * Calls never throw. They give {ok, status, body, reason} or {ok, status, error, refused}, where
 * status 0 means that gpal did not answer and `refused` that asking again will not help.
 */
export class Api {
  constructor(slug, person) {
    this.project = `projects/${encodeURIComponent(slug)}`;
    this.person = person;
  }

  desk() {
    return this.#call("GET", `${this.project}/desk`);
  }

  claim(id) {
    return this.#call("POST", `${this.project}/claims`, { id });
  }

  /** `action` is edits, skip, renew or release. */
  act(claim, action, body = {}) {
    return this.#call("POST", `claims/${encodeURIComponent(claim.claim)}/${action}`, body);
  }

  async #call(method, path, payload) {
    try {
      const response = await fetch(`/api/v1/${path}`, {
        method,
        headers: { "Content-Type": "application/json", "Gpal-Person": this.person },
        body: JSON.stringify(payload),
        cache: "no-store",
        redirect: "error",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      const { ok, status } = response;
      // A proxy's or a hotspot's page is not JSON, so it neither acknowledges nor refuses.
      const body = status === 204 ? null : await response.json();
      if (ok) return { ok, status, body, reason: response.headers.get("Gpal-Reason") };
      if (body.error) return { ok, status, error: body.error, refused: REFUSALS.includes(status) };
    } catch {
      // Reported below, like any other reply that is not gpal's.
    }
    return { ok: false, status: 0, error: "The server cannot be reached.", refused: false };
  }
}
