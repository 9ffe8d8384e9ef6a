CREATE TABLE `cell_questions` (
	`id` text PRIMARY KEY NOT NULL,
	`job` text,
	`answer` text,
	`at` integer NOT NULL,
	`asked` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `readings` (
	`scope` text NOT NULL,
	`option` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`scope`, `option`)
);
