export { checkChange, fieldsUsedBy } from "./check-change.ts";
export { withChoices } from "./choices.ts";
export { Field, fieldsOf, rowOf, writableInNew, writtenBy } from "./fields.ts";
export { callsOfResource, checkResource, filtersOf, parseResource } from "./parse.ts";
export {
  type Call,
  callSchema,
  expressionSchema,
  type FieldDefinition,
  type Resource,
  type ResourceInput,
  type RowCall,
  resourceSchema,
  rowCallSchema,
  type Title,
  type WriteCall,
} from "./schema.ts";
export { ResourceStore, type SavedResource } from "./store.ts";
