CREATE TABLE `backup_mark` (
	`taken_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `held_prompts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`hook` integer NOT NULL,
	`prompt` text NOT NULL,
	FOREIGN KEY (`hook`) REFERENCES `hooks`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
ALTER TABLE `outbox` ADD `background` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `outbox` ADD `merged` text;--> statement-breakpoint
ALTER TABLE `hooks` ADD `paused` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `hooks` ADD `stopped_by` text;--> statement-breakpoint
ALTER TABLE `hooks` ADD `labels` text;--> statement-breakpoint
ALTER TABLE `schedules` ADD `stopped_by` text;--> statement-breakpoint
ALTER TABLE `schedules` ADD `labels` text;