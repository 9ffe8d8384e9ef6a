import { z } from "zod";

const selector = z.string().min(1);
const fieldName = z.string().min(1);

/** How a form spells a value that a record holds in a plainer way. */
export const SPELLINGS = ["date", "h:mm", "1,234.5", "1.234,5"] as const;

const formField = z.object({
  control: z.string().min(1).describe("The control's name"),
  spelling: z.enum(SPELLINGS).optional(),
});

const formSchema = z.object({
  selector: selector.optional().describe("Absent: the form that has the most of the fields"),
  fields: z.record(fieldName, z.union([z.string().transform((control) => ({ control })), formField])).default({}),
  button: z
    .object({ name: z.string(), value: z.string().optional() })
    .optional()
    .describe("The submit button to send. Absent: none"),
  unmarked: z
    .array(z.string())
    .optional()
    .describe("Selects in which the site marks no option when the first one applies"),
  marksEmpty: z
    .boolean()
    .optional()
    .describe("The site marks an empty choice as selected, so a select with no mark hides a value"),
  created: z.string().optional().describe("The address of a new record, with a placeholder for its key"),
});

const rowField = z.object({
  selector: selector.optional().describe("Within the row. Absent: the row itself"),
  attribute: z.string().optional().describe("Absent: the element's text, or a control's value"),
  separator: z.string().min(1).optional().describe("Splits the text into a list"),
});

const listSchema = z.object({
  rows: selector.optional().describe("Absent: the table row, list item or article around each link"),
  link: z.string().optional().describe("The address that each row links to. Each {name} in it becomes a field"),
  anchor: selector.optional().describe("Which links of a row count. Absent: all"),
  fields: z.record(fieldName, z.union([selector.transform((one) => ({ selector: one })), rowField])).default({}),
  total: z
    .object({ selector, nth: z.int().default(-1).describe("Which number of its text: 0 is the first, -1 the last") })
    .optional(),
  pageParam: z.string().optional().describe("The query parameter in the links to further pages"),
});

export const htmlSchema = z
  .object({ list: listSchema.optional(), form: formSchema.optional() })
  .refine(({ list, form }) => !list !== !form, "needs either list or form")
  .refine(({ list }) => !list || list.link || list.rows, "list needs link or rows");

export type FormField = z.output<typeof formField>;
export type RowField = z.output<typeof rowField>;
export type FormFormat = Omit<z.output<typeof formSchema>, "fields"> & { fields: Record<string, FormField> };
export type ListFormat = Omit<z.output<typeof listSchema>, "fields"> & { fields: Record<string, RowField> };
export type Html = { list?: ListFormat; form?: FormFormat };
export type Spelling = (typeof SPELLINGS)[number];
