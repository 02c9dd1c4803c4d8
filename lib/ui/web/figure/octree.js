// The cubes that hold a pixel, after each number of cuts.

import { css, freshPen, polygon } from "../shared/plot.js";
import { drawEdges, nameCorners, projection, turningCube } from "./cube.js";
import { figure } from "./stage.js";

const LEAST_DRAWN_SIDE = 4;

/** The corners of the face of a cube that lies across `axis`, on its far side if `far` is 1. */
function face(corner, side, axis, far) {
  return [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ].map(([u, v]) => corner.map((level, own) => level + side * [far, u, v][(own - axis + 3) % 3]));
}

export default figure((stage, { original, levels }) => {
  const canvas = turningCube(stage, "The cubes that hold a pixel. Drag to turn them.");
  const showFolded = stage.picture("One color for each cube", "");
  stage.slider("depth");

  return ({ depth, view }) => {
    const { leaves, picture, title, sentence } = levels[depth - 1];
    const [pen, project, side] = [freshPen(canvas), projection(view), 256 >> depth];
    const nearness = (color) => project(color)[2];
    const facing = [0, 1, 2].map((axis) =>
      Number(nearness([0, 0, 0].with(axis, 1)) > nearness([0, 0, 0])),
    );
    const cubes = leaves.map((color) => ({
      color: css(color),
      corner: color.map((level) => level - (level % side)),
    }));
    drawEdges(pen, project);
    for (const { color, corner } of cubes.sort((a, b) => nearness(a.corner) - nearness(b.corner))) {
      facing.forEach((far, axis) => {
        const corners = face(corner, Math.max(side, LEAST_DRAWN_SIDE), axis, far).map(project);
        polygon(pen, corners, color, "#85858c", depth <= 4 ? 0.6 : 0.15);
      });
    }
    nameCorners(pen, project);
    showFolded(picture ?? original, title);
    return sentence;
  };
});
