export { Field, fieldsOf, rowOf, writtenBy } from "./fields.ts";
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
