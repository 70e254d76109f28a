// What the page and its worker tell each other.

/** A project as the database lists it. */
export interface ProjectRecord {
  id: string;
  /** Its files lie below `/NAME`. */
  name: string;
  /** What the route `open` takes. */
  entry: string;
  /** The folder on disk. Without one, the project is kept in the browser. */
  handle?: FileSystemDirectoryHandle;
  /** In milliseconds since 1970. */
  opened: number;
  /** It grows with each change of the stored files. */
  revision: number;
  /** Those of the last edits that were made, so that none is made twice. */
  tickets: string[];
}

/** A file's bytes, a folder, or null for what has been removed. */
export type Content = Uint8Array<ArrayBuffer> | "folder" | null;

export interface Change {
  path: string;
  content: Content;
  /** In a folder on disk, the stamp of what it replaces; "" for nothing. */
  base?: string;
}

/** A file that was dropped, picked or unzipped. Its name is a path. */
export interface Arrival {
  name: string;
  body: Blob | Uint8Array<ArrayBuffer>;
}

/** Why the last changes are not where the project is kept. */
export interface Trouble {
  kind: "permission" | "full" | "gone" | "conflict" | "failed";
  detail?: string;
}

export interface Keeping {
  id: string;
  name: string;
  isInPlace: boolean;
  trouble: Trouble | null;
  hasUnsaved: boolean;
  hasInputOutside: boolean;
  /** All changes would outlast the worker, if only in the database. */
  isSafe: boolean;
}

export interface CoreRequest {
  method: string;
  path: string;
  query?: string;
  body?: Blob | string;
}

export interface Answer {
  status: number;
  type: string;
  body: Uint8Array<ArrayBuffer>;
  /** A zip for the user to keep. */
  download?: { name: string; blob: Blob };
}

export interface Failure {
  code: string;
  message: string;
  details?: { files?: string[] };
}

/** The worker's reply to the call with that number. */
export interface Reply {
  number: number;
  result?: unknown;
  failure?: Failure;
  /** The worker is of no further use. */
  hasCrashed?: boolean;
  revision: number;
  keeping: Keeping | null;
}

declare global {
  /** The names of the site's files, which packaging/web/build.js fills in. */
  const ASSETS: Record<"worker" | "inlay" | "codecs" | "resvg" | "demo", string>;

  interface FileSystemHandle {
    queryPermission?(options: { mode: string }): Promise<PermissionState>;
    requestPermission?(options: { mode: string }): Promise<PermissionState>;
  }
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
  }
  var showDirectoryPicker: ((options: object) => Promise<FileSystemDirectoryHandle>) | undefined;

  namespace WebAssembly {
    const Suspending: (new (call: (...values: any[]) => unknown) => (...values: any[]) => any) | undefined;
    const promising: ((call: (...values: any[]) => any) => (...values: any[]) => Promise<any>) | undefined;
  }
}
