// Talks to the monitor that served the page.
"use strict";

const TOKEN_KEY = "skewlab-token";
const REQUEST_TIMEOUT_MS = 10000;

class ApiError extends Error {
  // `status` is HTTP's, or 0 if the monitor did not answer.
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const rememberToken = (token) => sessionStorage.setItem(TOKEN_KEY, token.trim());

// The token leaves the address bar, so that it stays out of bookmarks and screenshots.
function takeTokenFromAddress() {
  const token = new URLSearchParams(location.search).get("token");
  if (token === null) return;
  rememberToken(token);
  history.replaceState(null, "", location.pathname);
}

// A GET, or with a body a POST.
async function request(path, body) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  // Only printable ASCII may stand in a header; a token with anything else is wrong anyway.
  const headers = /^[ -~]+$/.test(token ?? "") ? { Authorization: `Bearer ${token}` } : {};
  const options = { headers, cache: "no-store", signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
  if (body) {
    Object.assign(options, { method: "POST", body: JSON.stringify(body) });
    headers["Content-Type"] = "application/json";
  }
  let response;
  try {
    response = await fetch(`api/${path}`, options);
    if (response.ok) return await response.json();
  } catch {
    throw new ApiError(0, "The monitor does not answer.");
  }
  const answer = await response.json().catch(() => ({}));
  throw new ApiError(response.status, answer.error ?? `The monitor answered ${response.status}.`);
}
