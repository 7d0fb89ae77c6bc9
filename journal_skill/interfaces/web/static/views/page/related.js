// A page's versions, and the pages that link to it. Both load after the page, newest first, some at a time.

import { call } from "../../parts/api.js";
import { later, list, note, onRequest, pageLink } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { commits } from "../../parts/rendered.js";

const [FIRST, FURTHER] = [10, 100];

function someAtATime(operation, values, show, offset = 0) {
  return async () => {
    const found = await call(operation, { ...values, offset, limit: offset ? FURTHER : FIRST });
    const next = found.next_offset;
    return [show(found, offset), next != null && onRequest(operation, "Show older", someAtATime(operation, values, show, next))];
  };
}

export const versions = (path, at) =>
  later(someAtATime("page_history", { path }, (past) => (past.commits.length ? commits(past.commits, path, at) : note("Not committed yet."))));

export const backlinks = (path) =>
  later(
    someAtATime("newest_pages", { linking_to: path }, ({ pages, total }, offset) => [
      !offset && note(total ? format.count(total, "page") : "No page links here."),
      total > 0 && list(pages.map((page) => pageLink(page.path, page.title))),
    ]),
  );
