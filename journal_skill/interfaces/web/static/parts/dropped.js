// Files that wait to be imported. One that is dropped anywhere, and that no view takes for itself, joins them.

import { h } from "./dom.js";
import { current, go, to } from "./route.js";

// Each is { id, name, file }. `file` is null where it could not be read, as with a folder.
export const dropped = Vue.shallowRef([]);

export const forget = (isOver) => (dropped.value = dropped.value.filter((each) => !isOver(each)));

// The bytes are copied, so that what is imported is what was previewed. A file takes the place of one of its name.
async function take(files) {
  const copyOf = (file) => file.arrayBuffer().then((bytes) => new File([bytes], file.name), () => null);
  const taken = await Promise.all(files.map(async (file) => ({ id: `file ${Math.random()}`, name: file.name, file: await copyOf(file) })));
  forget(({ name }) => taken.some((each) => each.name === name));
  dropped.value = [...taken, ...dropped.value];
  if (current().view === "import") scrollTo(0, 0);
  else go(to("import"));
}

function onChange({ target }) {
  if (target.files.length) take([...target.files]).finally(() => (target.value = ""));
}

export const dropZone = () =>
  h(
    "label.drop",
    h("strong", "Drop statements here, or choose files"),
    h("span", "A broker's export, a spreadsheet of trades or fills, or a price history. You see the result before anything is saved."),
    h("input", { type: "file", name: "files", multiple: true, onChange }),
  );

export function catchDrops() {
  const isOurs = (event) => event.dataTransfer?.types.includes("Files") && !event.defaultPrevented;
  addEventListener("dragover", (event) => isOurs(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    if (event.dataTransfer.files.length) take([...event.dataTransfer.files]);
  });
}
