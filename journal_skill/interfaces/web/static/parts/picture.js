// A picture of the journal. It is fetched once while it is in sight, and opens large.

import { file } from "./api.js";
import { component, h } from "./dom.js";

export const image = (path, alt = path, width = null) => pictureOf({ path, alt, width });

// As a data URL, an SVG has no origin even when it is opened in a tab of its own.
export const asDataUrl = (blob) =>
  new Promise((done, onerror) => {
    const reader = Object.assign(new FileReader(), { onload: () => done(reader.result), onerror });
    reader.readAsDataURL(blob);
  });

const pictureOf = component((given) => {
  const state = Vue.shallowReactive({ src: null, busy: true, large: false });
  const load = async (path) => {
    Object.assign(state, { src: null, busy: true });
    const src = await file(path).then(asDataUrl).catch(() => null);
    if (path === given().path) Object.assign(state, { src, busy: src != null });
  };
  Vue.watch(() => given().path, load, { immediate: true });
  const onLoad = () => (state.busy = false);
  const onError = () => Object.assign(state, { src: null, busy: false });
  return () => {
    const { alt, width } = given();
    const { src, busy, large } = state;
    if (!src) return h("span.note", { "aria-busy": busy }, alt, !busy && " (this picture cannot be shown)");
    const attributes = { type: "button", "aria-label": `Enlarge ${alt}`, "aria-busy": busy, onClick: () => (state.large = true) };
    return [h("button.picture", attributes, h("img", { src, alt, width, onLoad, onError })), large && enlarged(src, alt, () => (state.large = false))];
  };
});

// Escape or a click closes it. Its keys are no shortcuts of the view behind it.
const enlarged = (src, alt, onClose) =>
  h(
    "dialog.enlarged",
    {
      "aria-label": alt,
      onClose,
      onVnodeMounted: ({ el }) => el.showModal(),
      onClick: ({ currentTarget }) => currentTarget.close(),
      onKeydown: (event) => event.stopPropagation(),
    },
    h("button", { type: "button" }, "Close"),
    h("img", { src, alt }),
  );
