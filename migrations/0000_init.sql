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
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`name` text NOT NULL,
	`pairedAt` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `relay_pairings_hash_unique` ON `relay_pairings` (`hash`);--> statement-breakpoint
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
