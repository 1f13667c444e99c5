// The results of the server's own requests. docs/protocol.md describes them.

export interface Position {
  line: number;
  character: number;
}

export interface Location {
  uri: string;
  range: { start: Position; end: Position };
}

export interface Vertex {
  id: string;
  kind: string;
  title: string;
  status: string;
  path: string | null;
  confidence: number;
  stub: boolean;
  superseded: boolean;
  target: string;
  location: Location | null;
}

export interface Picture {
  nodes: Vertex[];
  edges: { from: string; to: string; edge: string }[];
  focus: string | null;
}

export type State = "current" | "drifted" | "missing";

export interface Coverage {
  root: string;
  locales: string[];
  files: { path: string; variants: Record<string, { state: State; path: string; reason: string }> }[];
}

export interface Drift {
  canonical: string;
  commit: string;
  date: string;
  before: string;
  diff: string;
}

export interface Dependant {
  location: Location;
  message: string;
}

export interface Question {
  textDocument: { uri: string };
  position?: Position;
  target?: string;
  maxHops?: number;
  whole?: boolean;
}

export interface Requests {
  "uds/graph": [Question, Picture];
  "uds/coverage": [object, Coverage[]];
  "uds/drift": [Question, Drift];
  "uds/dependants": [Question, Dependant[] | null];
}
