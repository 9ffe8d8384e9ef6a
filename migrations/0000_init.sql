CREATE TABLE `approvals` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`state` text NOT NULL,
	`call` text NOT NULL,
	`result` text,
	`answered_by` text,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `conversation_files` (
	`id` integer PRIMARY KEY NOT NULL,
	`conversation` text NOT NULL,
	`name` text NOT NULL,
	`path` text NOT NULL,
	`sent` integer DEFAULT false NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `conversation_files_conversation` ON `conversation_files` (`conversation`);--> statement-breakpoint
CREATE TABLE `site_marks` (
	`scope` text NOT NULL,
	`mark` text NOT NULL,
	`site` text NOT NULL,
	`person` text NOT NULL,
	PRIMARY KEY(`scope`, `mark`, `site`, `person`)
);
--> statement-breakpoint
CREATE TABLE `opened_tabs` (
	`profile` text NOT NULL,
	`target` text NOT NULL,
	PRIMARY KEY(`profile`, `target`)
);
--> statement-breakpoint
CREATE TABLE `profiles` (
	`name` text PRIMARY KEY NOT NULL,
	`cdpUrl` text
);
--> statement-breakpoint
CREATE TABLE `relay_codes` (
	`hash` text PRIMARY KEY NOT NULL,
	`expiresAt` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `relay_pairings` (
	`hash` text PRIMARY KEY NOT NULL,
	`pairedAt` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `cards` (
	`id` text PRIMARY KEY NOT NULL,
	`conversation` text NOT NULL,
	`kind` text NOT NULL,
	`subject` text NOT NULL,
	`base` text NOT NULL,
	`continues` integer NOT NULL,
	`editor` text,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `cards_subject` ON `cards` (`subject`);--> statement-breakpoint
CREATE INDEX `cards_editor` ON `cards` (`editor`);--> statement-breakpoint
CREATE TABLE `conversations` (
	`id` text PRIMARY KEY NOT NULL,
	`profile` text NOT NULL,
	`reader` text
);
--> statement-breakpoint
CREATE TABLE `inbox` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`conversation` text NOT NULL,
	`person` text NOT NULL,
	`work` text NOT NULL,
	`started` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE TABLE `outbox` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`conversation` text NOT NULL,
	`key` text,
	`message` text NOT NULL,
	`revision` integer NOT NULL,
	`pending` integer NOT NULL,
	`sent` text NOT NULL,
	`problem` text,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `outbox_key_unique` ON `outbox` (`key`);--> statement-breakpoint
CREATE INDEX `outbox_pending` ON `outbox` (`pending`,`conversation`);--> statement-breakpoint
CREATE INDEX `outbox_revision` ON `outbox` (`revision`);--> statement-breakpoint
CREATE INDEX `outbox_conversation` ON `outbox` (`conversation`,`revision`);--> statement-breakpoint
CREATE TABLE `pairings` (
	`code` text PRIMARY KEY NOT NULL,
	`person` text NOT NULL,
	`name` text NOT NULL,
	`conversation` text NOT NULL,
	`expires_at` integer NOT NULL,
	`told_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `pairings_person_unique` ON `pairings` (`person`);--> statement-breakpoint
CREATE TABLE `people` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`role` text
);
--> statement-breakpoint
CREATE TABLE `received` (
	`channel` text NOT NULL,
	`id` text NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`channel`, `id`)
);
--> statement-breakpoint
CREATE TABLE `console_sessions` (
	`digest` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `event_cursors` (
	`follower` text PRIMARY KEY NOT NULL,
	`event` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `events` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`at` integer NOT NULL,
	`event` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `events_at` ON `events` (`at`);--> statement-breakpoint
CREATE TABLE `history` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`conversation` text NOT NULL,
	`exchange` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `history_conversation` ON `history` (`conversation`,`id`);--> statement-breakpoint
CREATE TABLE `model_usage` (
	`conversation` text PRIMARY KEY NOT NULL,
	`input` integer NOT NULL,
	`output` integer NOT NULL,
	`calls` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `hook_deliveries` (
	`hook` integer NOT NULL,
	`key` text NOT NULL,
	`job` text,
	`at` integer NOT NULL,
	PRIMARY KEY(`hook`, `key`),
	FOREIGN KEY (`hook`) REFERENCES `hooks`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `hook_deliveries_at` ON `hook_deliveries` (`at`);--> statement-breakpoint
CREATE TABLE `hooks` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`secret` text NOT NULL,
	`map` text,
	`last_at` integer,
	`last_job` text,
	`created_at` integer NOT NULL,
	`unattended` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `job_counts` (
	`job` integer NOT NULL,
	`state` text NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`job`, `state`),
	FOREIGN KEY (`job`) REFERENCES `jobs`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `job_parts` (
	`job` integer NOT NULL,
	`name` text NOT NULL,
	`value` text,
	PRIMARY KEY(`job`, `name`),
	FOREIGN KEY (`job`) REFERENCES `jobs`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `job_rows` (
	`job` integer NOT NULL,
	`position` integer NOT NULL,
	`key` text NOT NULL,
	`label` text NOT NULL,
	`state` text NOT NULL,
	`entry` text NOT NULL,
	`basis` text NOT NULL,
	`listed` text,
	PRIMARY KEY(`job`, `position`),
	FOREIGN KEY (`job`) REFERENCES `jobs`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `job_rows_key` ON `job_rows` (`job`,`key`);--> statement-breakpoint
CREATE INDEX `job_rows_state` ON `job_rows` (`job`,`state`,`position`);--> statement-breakpoint
CREATE TABLE `jobs` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`state` text NOT NULL,
	`visible` integer NOT NULL,
	`conversation` text NOT NULL,
	`trigger` text,
	`parent` integer,
	`created_at` integer NOT NULL,
	`header` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `jobs_state` ON `jobs` (`state`);--> statement-breakpoint
CREATE INDEX `jobs_conversation` ON `jobs` (`conversation`);--> statement-breakpoint
CREATE INDEX `jobs_trigger` ON `jobs` (`trigger`);--> statement-breakpoint
CREATE INDEX `jobs_parent` ON `jobs` (`parent`);--> statement-breakpoint
CREATE TABLE `recipes` (
	`id` text PRIMARY KEY NOT NULL,
	`toolkit` text,
	`recipe` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `pointers` (
	`name` text PRIMARY KEY NOT NULL,
	`conversation` text NOT NULL,
	`number` integer NOT NULL,
	`used_at` integer NOT NULL,
	`recency` integer NOT NULL,
	`json` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `pointers_conversation` ON `pointers` (`conversation`,`recency`);--> statement-breakpoint
CREATE TABLE `schedules` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`cron` text NOT NULL,
	`timezone` text NOT NULL,
	`paused` integer DEFAULT false NOT NULL,
	`next_at` integer,
	`last_at` integer,
	`last_job` text,
	`problem` text,
	`told_at` integer,
	`created_at` integer NOT NULL,
	`unattended` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `skills` (
	`id` text PRIMARY KEY NOT NULL,
	`toolkit` text,
	`source` text NOT NULL,
	`definition` text NOT NULL,
	`saved_at` integer NOT NULL,
	FOREIGN KEY (`toolkit`) REFERENCES `toolkits`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `toolkits` (
	`id` text PRIMARY KEY NOT NULL,
	`description` text NOT NULL,
	`enabled` integer DEFAULT true NOT NULL
);
