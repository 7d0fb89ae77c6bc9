// Calls to the journal. The token comes with the sign-in link, and is kept for this origin alone.

const given = new URLSearchParams(location.search).get("token");
if (given) {
  localStorage.setItem("token", given);
  history.replaceState(null, "", `/${location.hash}`);
}

async function request(address, options = {}) {
  const headers = { authorization: `Bearer ${localStorage.getItem("token")}` };
  const response = await fetch(address, { ...options, headers }).catch(() => {
    throw new Error("The journal does not answer. Is journal serve still running?");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.message ?? `The server failed (${response.status}). Its terminal says why.`);
}

// By path, why a page was left out of an answer in the view that is being drawn.
export const unreadable = new Map();
// The same, for trades that were counted although their figures disagree.
export const doubtful = new Map();

async function post(operation, body) {
  const reply = await (await request(`/api/${operation}`, { method: "POST", body })).json();
  for (const { path, why } of reply.unreadable ?? []) unreadable.set(path, why);
  for (const { path, why } of reply.doubtful ?? []) doubtful.set(path, why);
  return reply;
}

export const filled = (values) => Object.entries(values).filter(([, value]) => value != null && value !== "");

export const call = (operation, values = {}) => post(operation, JSON.stringify(Object.fromEntries(filled(values))));

export function upload(operation, values) {
  const form = new FormData();
  for (const [name, value] of filled(values)) form.append(name, value);
  return post(operation, form);
}

export const file = async (path) => (await request(`/files/${encodeURIComponent(path)}`)).blob();
