import { Hono } from "hono";
import { handleForm } from "../form.ts";
import type { Env } from "../parts.ts";
import { editorRoutes } from "./editor.tsx";
import { libraryPage } from "./list.tsx";
import { recipeRoutes } from "./recipe.tsx";
import { resourceRoutes } from "./resource.tsx";
import { skillRoutes } from "./skill.tsx";

export function libraryRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get("/skills", (c) => libraryPage(c))
    .post("/skills", (c) => {
      const { library } = c.var.parts;
      return handleForm(
        c,
        {
          enable: (form) => library.enableToolkit(form.text("toolkit"), true),
          disable: (form) => library.enableToolkit(form.text("toolkit"), false),
          remove: (form) => library.removeToolkit(form.text("toolkit")),
        },
        (problem) => libraryPage(c, problem),
      );
    })
    .route("/", editorRoutes())
    .route("/", skillRoutes())
    .route("/", resourceRoutes())
    .route("/", recipeRoutes());
}
