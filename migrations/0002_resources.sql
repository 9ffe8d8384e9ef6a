CREATE TABLE `resources` (
	`full_id` text PRIMARY KEY NOT NULL,
	`toolkit` text,
	`definition` text NOT NULL,
	FOREIGN KEY (`toolkit`) REFERENCES `toolkits`(`id`) ON UPDATE no action ON DELETE cascade
);
