/** @jsxRuntime automatic @jsxImportSource hono/jsx */

const PATHS = {
  chat: "M4 6a2 2 0 0 1 2-2h12a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H9l-5 4z",
  jobs: "M3.5 6.5l1.5 1.5 3-3M3.5 13l1.5 1.5 3-3M12 6.5h8M12 13h8M4 19.5h16",
  resources: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14",
  schedules: "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM12 7.5V12l3 2",
  skills: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  browser: "M3 7a2 2 0 0 1 2-2h14a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2zM3 10h18",
  leave: "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M16 8l4 4-4 4M20 12H10",
  attach: "M12 5v14M5 12h14",
  file: "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM14 3v5h5",
  done: "M5 12.5l4.5 4.5L19 7.5",
  error: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  waiting: "M9 6v12M15 6v12",
  running: "M12 4a8 8 0 1 1-8 8",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
