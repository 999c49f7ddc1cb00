/** Written by `deno task cause`. Each weight adds to the logarithm of a line's odds. */
import type { Weights } from "./score.ts";

export const WEIGHTS: Weights = {
  base: 4.64,
  // In the line itself, just above it, just below it, and around it.
  wordings: {
    errorLabel: [-0.03, -0.05, 0.05, -0.07],
    shouted: [0, 0.04, 0.11, 0.16],
    failMark: [0.02, -0.01, 0.01, -0.08],
    errorWord: [-0.03, -0.04, 0.09, 0.17],
    failWord: [0.06, 0.04, 0.25, 0.55],
    crash: [0.07, 0.31, 0.01, 0.28],
    refusal: [0.06, -0.02, 0.08, 0.15],
    fault: [0.06, 0.02, 0.2, 0.13],
    assertion: [0.09, 0.05, 0.08, 0.1],
    location: [0.33, 0.23, 0.1, 0.37],
    excerpt: [-0.02, -0.02, 0.06, 0.04],
    diff: [0.27, 0.31, 0.29, 0.15],
    frame: [-0.01, -0.03, -0.02, 0.04],
    exit: [0, -0.2, 0.27, 0.78],
    heading: [0.05, 0.1, 0.06, 0.27],
    warning: [-0.07, 0.08, 0, 0.26],
    passed: [-0.26, -0.11, -0.22, -0.01],
    progress: [-0.18, -0.06, -0.34, -0.2],
    link: [0.02, -0.03, 0.05, -0.01],
    command: [-0.19, 0.09, -0.11, -0.15],
    indented: [0.41, 0.26, 0.23, 0.15],
    blank: [-0.34, 0.05, 0.34, 0.42],
  },
  measures: {
    sameShape: 0.27,
    sameShapeAbove: -0.58,
    sameWordings: -0.07,
    linesFromAlarm: -0.41,
    linesToAlarm: -0.23,
    alarmsBelow: -0.07,
    linesToEnd: -0.85,
    length: 0.42,
  },
};
