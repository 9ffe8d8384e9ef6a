CREATE TABLE `exports` (
	`id` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`origin` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `export_lines` (
	`export` text NOT NULL,
	`key` text NOT NULL,
	`fields` text NOT NULL,
	PRIMARY KEY(`export`, `key`),
	FOREIGN KEY (`export`) REFERENCES `exports`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `job_rows_names` ON `job_rows` (`job`,`position`,`key`,`label`,entry ->> 'code',entry ->> 'otherCodes',entry ->> 'newLabel',basis ->> '$.record.sku',`state`) WHERE state IN ('done', 'failed', 'unknown');