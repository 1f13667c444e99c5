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

export interface Arc {
  from: string;
  to: string;
  edge: string;
}

export interface Picture {
  nodes: Vertex[];
  edges: Arc[];
  focus: string | null;
}

export type State = "current" | "drifted" | "missing";

export interface Coverage {
  root: string;
  locales: string[];
  files: { path: string; variants: Record<string, Translation> }[];
}

export interface Translation {
  state: State;
  path: string;
  reason: string;
  evidence: string[];
  toDo: number;
  awaitsReview: boolean;
}

export type Look = "missing" | "untranslated" | "changed" | "differs" | "removed" | "review" | "edited";

export interface Step {
  title: string;
  step: "insert" | "translated" | "delete" | "done";
  section: string;
}

export interface Band {
  state: Look;
  first: number;
  last: number;
  note: string;
  gap: boolean;
  step: Step | null;
}

export interface Words {
  kind: "added" | "deleted" | "differs";
  location: Location;
  text: string;
  brief: string;
}

export interface Sheet {
  uri: string;
  facing: number[];
  bands: Band[];
  stops: number[];
  words: Words[];
}

export interface Desk {
  state: State;
  summary: string;
  restsOn: string;
  explanation: string;
  steps: Step[];
  canonical: Sheet;
  variant: Sheet;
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

export interface Row {
  kind: "document" | "stub" | "requirement" | "code" | "test" | "evidence";
  label: string;
  title: string;
  reason: string;
  path: string | null;
  line: number;
  rows: Row[];
}

export interface Worklist {
  root: string;
  summary: string;
  sections: { label: string; rows: Row[] }[];
  notes: string[];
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
  "uds/changes": [{ since: string }, Worklist[]];
  "uds/gaps": [object, Worklist[]];
  "uds/coverage": [object, Coverage[]];
  "uds/desk": [Question, Desk];
  "uds/drift": [Question, Drift];
  "uds/dependants": [Question, Dependant[] | null];
}
