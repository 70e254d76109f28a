// The values that the server sends and takes. docs/editor-routes.md describes them.

/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Rect x, y, w, h */
/** @typedef {[number, number, number, number]} Borders left, top, right, bottom */

/** @typedef {{x: number, y: number, trim: Rect, rotation?: string}} Piece a part of a sprite, and its place on a page */

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} file
 * @property {number} page
 * @property {number} x
 * @property {number} y
 * @property {Point} source
 * @property {Rect} trim
 * @property {"clockwise" | "counterclockwise"} [rotation]
 * @property {Piece[]} [pieces] of a diced sprite, in place of its own x, y and rotation
 * @property {{vertices: Point[], triangles: number[][]}} [polygon] all that is its own within the trimmed box
 * @property {Point} [pivot]
 * @property {Borders} [slice]
 * @property {Record<string, Point>} [points]
 * @property {Record<string, Rect>} [boxes]
 * @property {Point[][]} [outlines]
 * @property {number} [outlineLimit] the most vertices that tracing may use
 * @property {boolean} [outlinesDrawn] the project lists the outlines, or says that there are none
 * @property {boolean} [pivotIsShared]
 * @property {Borders} [content]
 */

/**
 * @typedef {object} Animation
 * @property {string} name
 * @property {number[]} frames
 * @property {number | null} fps
 * @property {number[] | null} durations
 * @property {boolean} loop
 * @property {number} missing listed frames that are not in the atlas
 * @property {number} repeat passes, if it does not loop; 0 for the usual
 * @property {string} direction
 */

/**
 * @typedef {object} Page
 * @property {string} id
 * @property {string} image
 * @property {number} w
 * @property {number} h
 * @property {number} scale
 * @property {string | null} companion
 * @property {{merged: number, occupancy: number, gpuBytes: number}} summary of all the pages of its variant
 */

/** @typedef {{severity: string, message: string, file?: string, line?: number, sprite?: string, kind?: string}} Message */
/** @typedef {{files: {path: string, bytes: number}[], bytes: number | null, messages: Message[]}} Outputs */
/** @typedef {Outputs & {pages: Page[], warnings: Message[]}} Preview what an export would write */
/** @typedef {{of: State, outputs: Preview, findings: Message[]}} Checks */
/** @typedef {{path: string, parent: string | null, file: string | null, home: string, folders: string[], projects: string[], images: string[]}} Folder */

/**
 * @typedef {object} Project
 * @property {string} folder
 * @property {string} file
 * @property {string} path
 * @property {boolean} saved
 * @property {string} art
 * @property {string[]} atlases
 * @property {number} atlas
 * @property {{folder: string, name: string}} export
 */

/** @typedef {{from: number, trim: boolean, extrude: number, rotate: boolean, group: string | null}} Packing */

/**
 * @typedef {object} WorkingFile
 * @property {string} file
 * @property {string} name what a rule for all of it matches
 * @property {string[]} layers
 * @property {string[]} tags
 * @property {string[]} slices
 * @property {boolean} hiddenLayers
 * @property {Record<string, string[]>} chosen by option
 */

/**
 * @typedef {object} State
 * @property {number} revision
 * @property {Project | null} project
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {boolean} stale
 * @property {Record<string, string | string[] | null>} settings
 * @property {string[]} changed
 * @property {Record<string, string | undefined>} adjusted what packing used in place of a setting
 * @property {Record<string, "inherited" | "overridden" | undefined>} shared
 * @property {Packing[]} packing
 * @property {WorkingFile[]} files
 * @property {{pattern: string, label: string, moved?: boolean}[]} excluded
 * @property {Message[]} messages
 * @property {Page[]} pages
 * @property {Frame[]} frames
 * @property {Animation[]} animations
 */

/**
 * @typedef {object} Option
 * @property {string} name
 * @property {string} section
 * @property {string} help
 * @property {boolean} list
 * @property {string | null} default
 * @property {string} type
 * @property {string | null} valueName
 * @property {string[]} choices
 * @property {number} minimum
 * @property {number} maximum
 */

/**
 * @typedef {object} Tables
 * @property {string} version
 * @property {Option[]} options
 * @property {{name: string, description: string, extension: string, trim: boolean}[]} formats
 * @property {{name: string, working: boolean, extensions: string[]}[]} images
 */

/**
 * Keys of a project file's rule.
 * @typedef {object} Rule
 * @property {string | Point | [string, string] | null} [pivot]
 * @property {Borders | null} [slice]
 * @property {Record<string, Point | null>} [points]
 * @property {Record<string, Rect | null>} [boxes]
 * @property {Borders | null} [content]
 * @property {number} [outline]
 * @property {Point[][] | null} [outlines]
 */

/** @typedef {Map<string, Rule>} Change a rule for each of some sprites, by name */
/** @typedef {{op: string} & Record<string, unknown>} Edit */

export {};
