export { type Recorded, type Recording, startRecording } from "./recording.ts";
