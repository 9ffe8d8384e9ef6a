import { Database } from "bun:sqlite";
import { join } from "node:path";
import { type BackOffice, byId, follow, PASSWORD } from "./back-office.ts";
import { ensureDebianPackages } from "./install.ts";
import { freePort, Servers } from "./servers.ts";

const MODELS = `
from django.db import models

class Maker(models.Model):
    name = models.CharField(max_length=40)
    def __str__(self): return self.name

class Colour(models.Model):
    name = models.CharField(max_length=40)
    def __str__(self): return self.name

class Product(models.Model):
    name = models.CharField(max_length=80)
    sku = models.CharField(max_length=20, unique=True)
    status = models.CharField(max_length=10, default="live", choices=[("live", "Live"), ("draft", "Draft")])
    maker = models.ForeignKey(Maker, models.SET_NULL, null=True, blank=True)
    colours = models.ManyToManyField(Colour, blank=True)
    featured = models.BooleanField(default=False)
    launch = models.DateField(null=True, blank=True)
    notes = models.TextField(blank=True)
    price = models.DecimalField(max_digits=8, decimal_places=2)
    stock = models.PositiveIntegerField()
    def __str__(self): return self.name

class Part(models.Model):
    product = models.ForeignKey(Product, models.CASCADE)
    grams = models.IntegerField()
`;

const ADMIN = `
from django.contrib import admin
from .models import *

class Parts(admin.TabularInline):
    model = Part

admin.site.register(Maker, search_fields=["name"])
admin.site.register(Product, list_display=["name", "sku", "status", "featured", "stock"], list_filter=["status"],
    list_per_page=PAGE_SIZE, filter_horizontal=["colours"], autocomplete_fields=["maker"], inlines=[Parts])
`;

const site = (count: number) => `
import sys, django
from django.conf import settings
from django.core.management import call_command

settings.configure(
    DEBUG=True, SECRET_KEY="test", ROOT_URLCONF=__name__, STATIC_URL="/static/", ALLOWED_HOSTS=["127.0.0.1"],
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.db"}},
    # Widgets' templates are compiled once, as they are wherever DEBUG is off.
    FORM_RENDERER="django.forms.renderers.TemplatesSetting",
    INSTALLED_APPS=["shop", "django.forms"] + ["django.contrib." + app for app in ("admin", "auth", "contenttypes", "messages", "sessions", "staticfiles")],
    MIDDLEWARE=["django.contrib.sessions.middleware.SessionMiddleware", "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware", "django.contrib.messages.middleware.MessageMiddleware"],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "OPTIONS": {
        "loaders": [("django.template.loaders.cached.Loader", ["django.template.loaders.app_directories.Loader"])],
        "context_processors": ["django.template.context_processors.request", "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages"]}}])
django.setup()

from django.contrib import admin
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import path
from shop.models import *

urlpatterns = [path("admin/", admin.site.urls)]
call_command("migrate", run_syncdb=True, verbosity=0)
with transaction.atomic():
    User.objects.create_superuser("admin", "", "${PASSWORD}")
    makers = [Maker.objects.create(name=name) for name in ("Alder", "Birch")]
    colours = [Colour.objects.create(name=name) for name in ("Red", "Green", "Blue")]
    for n in range(1, ${count} + 1):
        product = Product.objects.create(name=f"Lamp {n} & <shade>", sku=f"L-{n}", status="live" if n % 3 else "draft",
            maker=makers[n % 2] if n % 4 else None, featured=n % 2 == 0, launch="2027-01-15" if n % 5 else None,
            notes="Café\\nsecond line" if n % 2 else "", price=f"{n}.25", stock=50 + n)
        product.colours.set(colours[: n % 4])
        for part in range(n % 3): Part.objects.create(product=product, grams=10 * n + part)
call_command("runserver", sys.argv[1], use_reloader=False)
`;

/** Django's admin on loopback. Of its products, two in three are live. */
export async function startDjango({ count = 30, pageSize = 8 } = {}): Promise<BackOffice> {
  await ensureDebianPackages(["python3-django"]);
  const servers = new Servers();
  const address = `127.0.0.1:${freePort()}`;
  const url = `http://${address}`;
  const files = {
    "shop/__init__.py": "",
    "shop/models.py": MODELS,
    "shop/admin.py": ADMIN.replace("PAGE_SIZE", String(pageSize)),
    "serve.py": site(count),
  };
  for (const [name, text] of Object.entries(files)) await Bun.write(join(servers.folder, name), text);
  await servers.start(
    ["/usr/bin/python3", "serve.py", address],
    {},
    async () => (await fetch(`${url}/admin/login/`)).ok,
  );

  return {
    url,
    list: `${url}/admin/shop/product/`,
    async logIn(page) {
      await page.goto(`${url}/admin/login/?next=/admin/`);
      await page.locator("#id_username").fill("admin");
      await page.locator("#id_password").fill(PASSWORD);
      await follow(page, "[type=submit]");
    },
    async logOut(page) {
      await page.goto(`${url}/admin/logout/`);
    },
    async records() {
      using db = new Database(join(servers.folder, "shop.db"), { readonly: true });
      const sql = `SELECT *,
        (SELECT group_concat(colour_id) FROM shop_product_colours WHERE product_id = p.id) AS colours,
        (SELECT group_concat(id || ':' || grams) FROM shop_part WHERE product_id = p.id) AS parts FROM shop_product p`;
      return byId(db.query(sql).all());
    },
    stop: () => servers.stop(),
  };
}
