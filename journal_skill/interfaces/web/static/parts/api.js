// Calls to the journal. The token comes with the sign-in link, and is kept for this origin alone.

// `reason` is the server's word for it, such as "stale". `asks` has the arguments that would answer it.
export class Refusal extends Error {
  constructor(message, reason, asks) {
    super(message);
    Object.assign(this, { reason, asks });
  }
}

async function request(address, { token = localStorage.getItem("token"), headers, ...options } = {}) {
  const sent = fetch(address, { ...options, headers: { authorization: `Bearer ${token}`, ...headers } });
  const response = await sent.catch(() => {
    throw new Refusal("The journal does not answer. Is journal serve still running?", "unreachable");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Refusal(refusal.message ?? `The server failed (${response.status}). Its terminal says why.`, refusal.reason, refusal.asks);
}

// A link that was cut short does not replace the token that works.
export async function signIn() {
  const token = new URLSearchParams(location.search).get("token");
  if (token == null) return;
  history.replaceState(null, "", `/${location.hash}`);
  await request("/api/get_revision", { method: "POST", token }).catch((refusal) => {
    if (refusal.reason === "unauthorized" || refusal.reason === "unreachable") throw refusal;
  }).then(() => localStorage.setItem("token", token), () => {});
}

export async function signOut() {
  await request("/sign-out", { method: "POST" });
  localStorage.clear();
  location.replace("/");
}

export const filled = (values) => Object.entries(values).filter(([, value]) => value != null && value !== "");

// Empty arguments are left out. With a File among them, they go as a form.
function bodyOf(values) {
  const given = filled(values);
  if (!given.some(([, value]) => value instanceof File)) return JSON.stringify(Object.fromEntries(given));
  const form = new FormData();
  for (const [name, value] of given) form.append(name, value.constructor === Object ? JSON.stringify(value) : value);
  return form;
}

// By path, the pages that the answers of the view being drawn left out, and those that they counted in doubt.
export const flagged = { unreadable: new Map(), doubtful: new Map() };

// For a question. A write goes through `save`, which gives `revision`.
export async function call(operation, values = {}, revision = null) {
  const headers = revision && { "if-match": `"${revision}"` };
  const reply = await (await request(`/api/${operation}`, { method: "POST", body: bodyOf(values), headers })).json();
  for (const [kind, pages] of Object.entries(flagged)) for (const { path, why } of reply[kind] ?? []) pages.set(path, why);
  return reply;
}

export const file = async (path) => (await request(`/files/${encodeURIComponent(path)}`)).blob();

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
