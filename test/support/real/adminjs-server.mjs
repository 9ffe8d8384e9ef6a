// Runs on Node, from the folder in which AdminJS is installed.
import AdminJSExpress from "@adminjs/express";
import { Database, Resource } from "@adminjs/sequelize";
import AdminJS from "adminjs";
import express from "express";
import { DataTypes, Sequelize } from "sequelize";

const { PORT, SOCKETS, PASSWORD } = process.env;
const db = new Sequelize({
  dialect: "postgres",
  host: SOCKETS,
  database: "postgres",
  username: "test",
  logging: false,
});
const Book = db.define("book", {
  title: { type: DataTypes.STRING, allowNull: false },
  status: DataTypes.ENUM("live", "draft"),
  signed: DataTypes.BOOLEAN,
  published: DataTypes.DATEONLY,
  blurb: DataTypes.TEXT,
  price: DataTypes.DECIMAL(8, 2),
  stock: { type: DataTypes.INTEGER, validate: { min: 0 } },
  details: DataTypes.JSONB,
});
await db.sync();
for (let n = 1; n <= 30; n++) {
  await Book.create({
    title: `Book ${n}`,
    status: n % 3 ? "live" : "draft",
    signed: n % 2 === 0,
    published: n % 5 ? "2027-01-15" : null,
    blurb: n % 4 ? "Café\nsecond line" : null,
    price: n + 0.25,
    stock: 50 + n,
    // Some rows have a field that the edited one lacks.
    details: n % 7 ? { cover: "soft" } : { cover: "hard", ribbon: "red" },
  });
}

AdminJS.registerAdapter({ Database, Resource });
const authenticate = (email, password) => password === PASSWORD && { email };
const session = { resave: false, saveUninitialized: false };
const admin = new AdminJS({ resources: [Book] });
express()
  .use((_request, reply, next) => {
    // Its pages would load a font from the internet.
    reply.set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:");
    next();
  })
  .get("/books", async (_request, reply) => reply.json(await Book.findAll({ raw: true })))
  .use(
    "/admin",
    AdminJSExpress.buildAuthenticatedRouter(admin, { authenticate, cookiePassword: "test" }, null, session),
  )
  .listen(PORT, "127.0.0.1");
