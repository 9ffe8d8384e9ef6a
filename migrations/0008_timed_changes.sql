ALTER TABLE `jobs` ADD `ends_at` integer;--> statement-breakpoint
CREATE INDEX `jobs_ends_at` ON `jobs` (`ends_at`);