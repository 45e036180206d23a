// On stream there is a live scene or nothing: never a frozen one, and never an error.

import { follow } from "./feed.js";
import { draw } from "./stage.js";

// A connection that is back this soon is not worth a flicker.
const GRACE_MS = 2000;
let fading = null;

follow(
  (scene) => {
    clearTimeout(fading);
    fading = null;
    draw(scene);
    document.body.classList.toggle("on-air", scene.state !== "idle");
  },
  () => (fading ??= setTimeout(() => document.body.classList.remove("on-air"), GRACE_MS)),
);
