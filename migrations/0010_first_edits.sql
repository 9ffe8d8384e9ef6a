CREATE TABLE `first_edits` (
	`id` integer PRIMARY KEY NOT NULL,
	`conversation` text NOT NULL,
	`list` text NOT NULL,
	`rows` text NOT NULL,
	`plans` text NOT NULL,
	`at` integer NOT NULL
);
