// A picture or a document that is pasted, dropped or chosen in the editor is filed as a source, and embedded at the caret.

import { call } from "../../parts/api.js";
import { h } from "../../parts/dom.js";

// A source never changes, and every pasted picture is called image.png.
function stamped(file) {
  const stamp = new Date().toISOString().replace(/\D/g, "");
  return new File([file], `${stamp} ${file.name}`);
}

// For the editor's setup.
export function pictures() {
  const state = Vue.shallowReactive({ busy: 0, failure: null, listeners, chooser });

  async function add(files, area, typing) {
    Object.assign(state, { busy: state.busy + 1, failure: null });
    for (const file of files) {
      try {
        const { path } = await call("attach_file", { source: stamped(file) });
        const [text, at] = [typing.value("text"), area.selectionEnd];
        const embed = `${file.type.startsWith("image/") ? "!" : ""}[[${path}]]\n`;
        typing.set("text", text.slice(0, at) + embed + text.slice(at));
        await Vue.nextTick();
        area.setSelectionRange(at + embed.length, at + embed.length);
      } catch (refusal) {
        state.failure = `${state.failure ?? ""} ${file.name} was not added: ${refusal.message}`.trim();
      }
    }
    state.busy -= 1;
  }

  function listeners(typing) {
    const take = (event, { files }) => files.length > 0 && (event.preventDefault(), add([...files], event.currentTarget, typing));
    return {
      // Cells that are copied from a spreadsheet come with a picture of them.
      onPaste: (event) => event.clipboardData.types.includes("text/plain") || take(event, event.clipboardData),
      onDragover: (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
      onDrop: (event) => take(event, event.dataTransfer),
    };
  }

  function chooser(typing) {
    const onChange = ({ target }) => (add([...target.files], target.form.elements.text, typing), (target.value = ""));
    const choose = ({ currentTarget }) => currentTarget.previousElementSibling.click();
    return h(
      "div",
      h("input", { type: "file", multiple: true, hidden: true, "aria-label": "Pictures to add", onChange }),
      h("button", { type: "button", "aria-busy": state.busy > 0, onClick: choose }, "Add a picture"),
    );
  }
  return state;
}
