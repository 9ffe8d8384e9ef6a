import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

/** Controlled fields, and a line that shows React's own state. */
function Form() {
  const [state, setState] = useState({ name: "old", size: "S", day: "", active: false });
  const bind = (id, key = "value") => ({
    id,
    [key]: state[id],
    onChange: ({ target }) => setState({ ...state, [id]: target[key] }),
  });
  return h(
    "div",
    null,
    h("input", bind("name")),
    h("select", bind("size"), h("option", null, "S"), h("option", null, "L")),
    h("input", { type: "date", ...bind("day") }),
    h("input", { type: "checkbox", ...bind("active", "checked") }),
    h("p", { id: "state" }, JSON.stringify(state)),
  );
}

createRoot(document.querySelector("main")).render(h(Form));
