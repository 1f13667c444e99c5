// What the extension and the graph's page say to each other.
import type { Picture } from "../protocol";

export interface Scene {
  picture: Picture;
  hops: number;
  following: boolean;
  /** Why the picture is out of date, if it is. */
  problem: string;
}

/** `ties` has one node at its centre, with all its neighbours. */
export type News = ({ type: "scene" } & Scene) | { type: "ties"; picture: Picture };

export type Wish =
  | { type: "ready" | "whole" }
  | { type: "open" | "centre" | "ties"; target: string }
  | { type: "hops"; hops: number }
  | { type: "follow"; following: boolean };
