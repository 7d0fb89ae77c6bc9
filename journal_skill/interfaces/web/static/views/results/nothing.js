// What a report says when its filters leave it nothing.

import { empty, link } from "../../parts/dom.js";
import { current, to } from "../../parts/route.js";

export const nothingClosed = () => empty("No closed trades here", link(to(current().view), "Clear the filters"), ", or come back after an exit.");
