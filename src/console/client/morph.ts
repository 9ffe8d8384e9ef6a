import { Idiomorph } from "idiomorph";

/** Attributes that the person or this script sets, and that the gateway's drawing knows nothing of. */
const LOCAL_ATTRIBUTES = ["open", "aria-busy"];

/** Fields that keep their value through an update: all that a person fills in, and hidden ones that are marked. */
const KEPT_FIELDS = "input:not([type=hidden]), textarea, select, [data-kept]";

const isKept = (node: Node): boolean => node instanceof Element && node.matches(KEPT_FIELDS);

/**
 * Makes `shown` like `fresh` in place, which keeps the focus, what is typed or ticked, and what is unfolded.
 * Idiomorph pairs elements that have no id by their tag alone. So forms that stand side by side need ids, or one
 * button could turn into another under a person's finger.
 */
export function morph(shown: Element, fresh: Element): void {
  Idiomorph.morph(shown, fresh, {
    callbacks: {
      beforeNodeMorphed: (node, next) => !isKept(node) && !node.isEqualNode(next),
      beforeAttributeUpdated: (name) => !LOCAL_ATTRIBUTES.includes(name),
    },
  });
}
