// A range with its middle, beside zero. The style sheet places the marks.

import { h } from "../../parts/dom.js";

export const scaleOf = (values) => ({ "--least": Math.min(0, ...values), "--most": Math.max(1e-9, ...values) });

export const sideOf = ([low, high]) => (low > 0 ? "up" : high < 0 ? "down" : "none");

export const track = (middle, [low, high], scale) =>
  h(`span.track.${sideOf([low, high])}`, { ...scale, "--low": low, "--high": high, "--mean": middle }, h("i"), h("b"));
