CREATE TABLE `locales` (
	`person` text PRIMARY KEY NOT NULL,
	`language` text,
	`app_language` text,
	`timezone` text
);
--> statement-breakpoint
CREATE TABLE `speakers` (
	`conversation` text PRIMARY KEY NOT NULL,
	`person` text NOT NULL
);
