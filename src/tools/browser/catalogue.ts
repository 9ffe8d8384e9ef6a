import type { Action } from "./action.ts";
import * as coordinates from "./actions/coordinates.ts";
import * as emulation from "./actions/emulation.ts";
import * as files from "./actions/files.ts";
import * as forms from "./actions/forms.ts";
import * as inspection from "./actions/inspection.ts";
import * as navigation from "./actions/navigation.ts";
import * as pictures from "./actions/pictures.ts";
import * as pointer from "./actions/pointer.ts";
import * as reading from "./actions/reading.ts";
import * as script from "./actions/script.ts";
import * as state from "./actions/state.ts";
import * as tabs from "./actions/tabs.ts";
import * as waiting from "./actions/waiting.ts";

const groups = [
  navigation,
  reading,
  pictures,
  pointer,
  coordinates,
  forms,
  files,
  waiting,
  script,
  tabs,
  inspection,
  state,
  emulation,
];

/** Whatever a file in `actions/` exports is an action. */
export const actions: readonly Action[] = groups.flatMap((group): Action[] => Object.values(group));
