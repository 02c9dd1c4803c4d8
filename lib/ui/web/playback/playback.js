// Plays an animation in a viewer. Both sides of a frame are handed over together, so they stay in
// step. A browser's own player could be neither paused nor kept in step.
import { component, find } from "../shared/component.js";
import { screenOf } from "../shared/screens.js";

const FIGURE_SPACE = "\u2007";

// Each viewer's place in its clip. It is kept here to survive when Streamlit rebuilds the page.
/** @type {Record<string, {clip: string, frame: number, isPlaying: boolean}>} */
const places = {};

async function decoded(address) {
  const image = new Image();
  image.src = address;
  await image.decode();
  return image;
}

export default component((root) => {
  const toggle = find(root, ".toggle");
  const slider = find(root, "input", HTMLInputElement);
  let turn = 0; // Each run ends the one before it.

  return ({ viewer, clip, delays, originals, results, beside }, { setStateValue }) => {
    const screen = screenOf(viewer);
    if (places[viewer]?.clip !== clip) {
      const isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
      places[viewer] = { clip, frame: 0, isPlaying };
      screen.shown = null;
    }
    const place = places[viewer];
    const count = String(delays.length);
    const next = (frame) => (frame + 1) % delays.length;

    async function run() {
      const mine = ++turn;
      toggle.textContent = place.isPlaying ? "Pause" : "Play";
      let [frame, due] = [place.frame, performance.now()];
      for (;;) {
        const pictures = await Promise.all([originals[frame], results[beside[frame]]].map(decoded));
        await new Promise((resume) => setTimeout(resume, due - performance.now()));
        await new Promise(requestAnimationFrame); // A hidden tab rests here.
        if (mine !== turn || !toggle.isConnected) return;
        place.frame = frame;
        slider.value = String(frame);
        slider.ariaValueText = `${frame + 1} of ${count}`;
        const number = String(frame + 1).padStart(count.length, FIGURE_SPACE);
        find(root, ".place").textContent = `Frame ${number} of ${count}`;
        screen.shown = { frame, isPlaying: place.isPlaying, pictures };
        screen.draw();
        if (!place.isPlaying) return;
        // A slow device skips frames to keep the pace.
        do {
          due += 1000 * delays[frame];
          frame = next(frame);
        } while (due + 1000 * delays[frame] < performance.now());
      }
    }

    const askForTruePixels = () => setStateValue("paused", { clip, frame: place.frame });
    screen.toggle = () => {
      place.isPlaying = !place.isPlaying;
      run();
      if (!place.isPlaying) askForTruePixels();
    };
    toggle.onclick = screen.toggle;
    slider.max = String(delays.length - 1);
    slider.oninput = () => {
      Object.assign(place, { frame: slider.valueAsNumber, isPlaying: false });
      run();
    };
    slider.onchange = askForTruePixels;
    run();
  };
});
