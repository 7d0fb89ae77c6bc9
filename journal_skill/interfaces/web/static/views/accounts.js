// Each account against its rules. With `id` in the address it is that account's terms and money, and with `new` a blank one.

import { call } from "../parts/api.js";
import { card, empty, h, heading, link, note, pageLink, pager, warning } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { accountRoom } from "../parts/rooms.js";
import { to } from "../parts/route.js";
import { termsForm } from "./accounts/terms.js";
import { transfers } from "./accounts/transfers.js";

const SHOWN = 12;

export async function draw({ id, offset, new: isNew }, choices) {
  if (isNew) return [heading("Add an account", link(to("accounts"), "All accounts")), h("div.narrow", termsForm(null, choices))];
  const found = await call("list_accounts", { account: id, offset, limit: SHOWN });
  if (id && !found.total) return [await draw({}, choices), note(`There is no account ${id}.`)];
  return id ? one(found.accounts[0], choices) : all(found);
}

function all(found) {
  const { accounts, journal } = found;
  return [
    heading("Accounts", h("a.button.primary", { href: to("accounts", { new: 1 }) }, "Add an account")),
    h("div.columns.loose", journal?.current_equity != null && together(journal, accounts), accounts.map(summary)),
    !accounts.length &&
      empty("No accounts yet", "An imported statement brings its own. Add one to keep a broker or a prop firm's rules apart, or give one starting balance in ", link(to("settings"), "Settings"), "."),
    pager(found, SHOWN),
  ];
}

const together = (journal, accounts) =>
  card(
    [accounts.length ? "All together" : "The journal", h("a.button", { href: to("settings") }, "Settings")],
    accountRoom(journal),
    !accounts.length && transfers(journal),
  );

function summary(account) {
  const { account: name, trades } = account;
  return card(
    [name, h("a.button", { href: to("accounts", { id: name }), "aria-label": `Manage ${name}` }, "Manage")],
    standing(account),
    note(trades ? link(to("trades", { account: name }), format.count(trades, "trade")) : "No trades yet"),
  );
}

const standing = (account) => [
  account.current_equity == null && h("p.warning", "It has no starting balance, so no equity and no sizes. ", link(to("accounts", { id: account.account }), "Give one"), "."),
  accountRoom(account),
  account.problems.map((said) => warning(said)),
];

function one(account, choices) {
  return [
    heading(account.account, h("div.row", account.path && pageLink(account.path, "Page and history"), link(to("accounts"), "All accounts"))),
    h(
      "div.columns.loose",
      h("div.stack", card("Where it stands", standing(account)), card("Money in and out", transfers(account))),
      termsForm(account, choices),
    ),
  ];
}
