// The pixels as points in the RGB cube, in their own colors or in those of a palette.

import { cloud, css, diamond, freshPen } from "../shared/plot.js";
import { drawEdges, nameCorners, projection, turningCube } from "./cube.js";
import { showSwatches } from "./pixels.js";
import { add, figure } from "./stage.js";

export default figure((stage, { dots, steps }) => {
  const canvas = turningCube(stage, "Each dot is a pixel. Drag the cube to turn it.");
  const showPicture = stage.picture("The image in these colors", "");
  const swatches = add(stage.panels.querySelectorAll(".frame")[1], "div", {
    className: "swatches",
  });
  stage.slider("colors", (count) => steps[count].title);

  return ({ colors, view }) => {
    const { title, sentence, picture, palette = [], labels } = steps[colors];
    const [pen, project] = [freshPen(canvas), projection(view)];
    drawEdges(pen, project);
    const placed = dots.map((dot, at) => [
      ...project(dot),
      css(labels ? palette[labels[at]] : dot),
    ]);
    cloud(
      pen,
      placed.sort((a, b) => a[2] - b[2]).map(([x, y, , color]) => [x, y, color]),
    );
    for (const color of palette)
      diamond(pen, project(color), palette.length > 16 ? 4.5 : 8, css(color));
    nameCorners(pen, project);
    showPicture(picture, title);
    showSwatches(swatches, palette);
    return sentence;
  };
});
