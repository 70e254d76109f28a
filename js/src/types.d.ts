import type { Options } from "./project.js";

export type { Animation, AtlasOptions, Options, Project, Rule } from "./project.js";

export type FileContent = Uint8Array | ArrayBuffer | Blob | string;

export interface Progress {
  stage: "scan" | "read" | "layout" | "encode" | "commit";
  done: number;
  /** 0 if it is not known. */
  total: number;
}

/** Where the files are. */
export interface Place {
  /** Files in memory, by their paths. With these, the disk is neither read nor written. A browser needs them. */
  files?: Record<string, FileContent> | Map<string, FileContent>;
  /** The folder on disk that relative paths start from. The default is the process's. */
  cwd?: string | URL;
}

export interface Run extends Place {
  /** False leaves the disk alone. The result has the files in either case. */
  write?: boolean;
  /** Only these atlases of the project. */
  atlas?: string | string[];
  /** They override the project, as flags do. */
  overrides?: Options;
  /** An aborted call rejects with the signal's reason, and has written nothing. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Message {
  severity: "note" | "warning" | "error";
  /** The cause and the remedy. It does not repeat the file. */
  text: string;
  file?: string;
  sprite?: string;
  line?: number;
  column?: number;
}

/** One scale of an atlas, or a companion of one. */
export interface Variant {
  scale: number;
  companion: "normal" | "emissive" | "mask" | null;
  /** The share of the pages that sprites fill, from 0 to 1. */
  occupancy: number;
  pages: { path: string; w: number; h: number }[];
  /** Paths: the pages, then the data files. */
  files: string[];
}

export interface Atlas {
  name: string;
  formats: string[];
  sprites: string[];
  animations: string[];
  variants: Variant[];
}

export interface Result {
  atlases: Atlas[];
  /** Each output, by its path. */
  files: Record<string, Uint8Array<ArrayBuffer>>;
  /** Notes and warnings. */
  messages: Message[];
  /** From a packer, on the disk: the whole path of each file and folder that was read or looked for. */
  inputs: string[];
}

export interface AtlasDescription {
  name: string;
  /** Those that the project sets, each as a list of texts as flags take them. Paths start from `cwd`. */
  options: { [Name in keyof Options]?: string[] };
}

export interface UnpackRun extends Place {
  /** The folder for the sprites. By default it is named after the data file. */
  output?: string;
  /** Replace files that are already there. */
  force?: boolean;
  /** On the disk, it is heeded only until the work starts. */
  signal?: AbortSignal;
}

export interface UnpackResult {
  /** It has each sprite as NAME.png, and an inlay.json that packs them again. */
  folder: string;
  sprites: string[];
  animations: string[];
  /** For files in memory, all that is in that folder, by its path. Empty for the disk. */
  files: Record<string, Uint8Array<ArrayBuffer>>;
  messages: Message[];
}
