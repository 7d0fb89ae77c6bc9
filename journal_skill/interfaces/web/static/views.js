// The views. Each is a module of views/ whose `draw(query, choices)` gives its content, where `choices` is the reply of
// get_filters. One with `filters` gets its heading and that filter bar from the frame, and others draw their own heading.
// One that is `ofTrades` gives way to the welcome until there is a trade. One with `under` is not in the navigation.

import { SELECTION } from "./parts/route.js";

const IN_MONEY = [...SELECTION, "currency"];

export const VIEWS = {
  overview: { name: "Overview", group: "Trade", filters: IN_MONEY, ofTrades: true, icon: "M3 17l5-6 4 3 8-9M3 21h18" },
  day: { name: "Day", group: "Trade", icon: "M12 8a4 4 0 100 8 4 4 0 000-8M12 3v1M12 20v1M3 12h1M20 12h1M6 6v0M18 18v0M6 18v0M18 6v0" },
  check: { name: "Check a trade", group: "Trade", icon: "M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6zM9 12l2 2 4-4" },
  trades: { name: "Trades", group: "Trade", filters: SELECTION, ofTrades: true, icon: "M8 6h12M8 12h12M8 18h12M4 6v0M4 12v0M4 18v0" },
  accounts: { name: "Accounts", group: "Trade", icon: "M3 7h18v12H3zM3 7l13-3v3M17 13v0" },
  calendar: { name: "Calendar", group: "Learn", filters: IN_MONEY, ofTrades: true, icon: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5" },
  results: { name: "Results", group: "Learn", filters: IN_MONEY, ofTrades: true, icon: "M6 20v-8M12 20V4M18 20V9" },
  habits: { name: "What to change", group: "Learn", filters: ["account"], ofTrades: true, icon: "M4 11V7h15l-3-3M20 13v4H5l3 3" },
  rule: { name: "Try a rule", group: "Learn", filters: ["account"], ofTrades: true, icon: "M9 3h6M10 3v6l-5 11h14L14 9V3M8 15h8" },
  forecast: { name: "Forecast", group: "Learn", filters: ["account"], ofTrades: true, icon: "M3 14l4-3 4 1M11 12l10-7M11 12l10 6" },
  adjustments: { name: "Adjustments", group: "Learn", icon: "M4 7h16M4 17h16M9 4v6M15 14v6" },
  theses: { name: "Theses", group: "Keep", icon: "M9 18h6M10 21h4M9 15a6 6 0 116 0z" },
  pages: { name: "Pages", group: "Keep", icon: "M6 3h8l5 5v13H6zM10 12h5M10 16h5" },
  import: { name: "Import", group: "Keep", icon: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4" },
  changes: { name: "Changes", group: "Keep", icon: "M4 12a8 8 0 103-6L4 8M4 3v5h5M12 8v4l3 2" },
  settings: { name: "Settings", group: "Keep", icon: "M12 9a3 3 0 100 6 3 3 0 000-6M12 3l8 4.5v9L12 21l-8-4.5v-9z" },
  trade: { name: "Trade", under: "trades" },
  record: { name: "Record a trade", under: "trades" },
  export: { name: "Export", under: "trades", filters: SELECTION },
  page: { name: "Page", under: "pages" },
  edit: { name: "Edit", under: "pages" },
};
