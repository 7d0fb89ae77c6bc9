// What each account may still lose, briefly.

import { call } from "../../parts/api.js";
import { card, h, later, link } from "../../parts/dom.js";
import { accountRoom } from "../../parts/rooms.js";
import { to } from "../../parts/route.js";

const SHOWN = 6;
const hasRoom = ({ limits, profit_target }) => profit_target || Object.values(limits).some(({ left }) => left != null);

export const rooms = (account) =>
  later(async () => {
    const { accounts, journal } = await call("list_accounts", { account, limit: SHOWN });
    const own = accounts.filter(hasRoom);
    const shown = own.length || !journal ? own : [{ ...journal, account: "Balance and limits" }].filter(hasRoom);
    return shown.length > 0 && h("div.rooms", shown.map(brief));
  });

const brief = (each) => card([each.account, link(to("accounts"), "Accounts")], accountRoom({ ...each, consistency: null }));
