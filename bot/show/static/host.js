import { follow } from "./stage.js";

const byId = (id) => document.getElementById(id);
const say = (text) => (byId("message").textContent = text);
let scene = { state: "idle" };
let ply = 0;
let stepsInFlight = 0;
let sending = Promise.resolve();

// One at a time, so that quick key presses arrive in order.
function act(action, value = 0) {
  const body = JSON.stringify({ round: scene.round, value });
  sending = sending
    .then(() => fetch(`${location.pathname}/${action}`, { method: "POST", body }))
    .then(async (reply) => say(reply.ok ? "" : await reply.text()))
    .catch(() => say("The bot is not answering."));
  return sending;
}

function step(to) {
  if (!scene.moves) return;
  ply = Math.max(0, Math.min(scene.plies, to));
  stepsInFlight += 1;
  act("step", ply).then(() => (stepsInFlight -= 1));
}

const steps = {
  first: () => step(0),
  back: () => step(ply - 1),
  forward: () => step(ply + 1),
  last: () => step(Infinity),
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };
for (const [id, go] of Object.entries(steps)) byId(id).onclick = go;
for (const action of ["lock", "reveal", "next"]) byId(action).onclick = () => act(action);
addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.target === byId("guess")) return;
  event.preventDefault();
  steps[keys[event.key]]();
});
byId("guess-form").onsubmit = (event) => {
  event.preventDefault();
  act("guess", byId("guess").value);
  byId("guess").value = "";
  byId("guess").blur();
};

follow({
  isHost: true,
  onScene: (latest) => {
    if (!stepsInFlight || latest.round !== scene.round) ply = latest.moves?.length ?? 0;
    scene = latest;
    const guessing = scene.state === "open" && !scene.deadline;
    for (const id of ["guess", "save", "lock"]) byId(id).disabled = !guessing;
    byId("reveal").disabled = scene.state !== "locked";
    byId("next").disabled = !(scene.live && ["revealed", "idle"].includes(scene.state));
    byId("guess").placeholder = scene.hostGuess ? `Yours: ${scene.hostGuess}` : "Your guess";
    if (scene.state === "idle") say("No round is on. Start a show with /show start.");
    else if (scene.twitch && scene.live && !scene.twitchConnected) say("Twitch is not connected; retrying. Check the channel’s name.");
    else say("");
  },
  onLost: () => say("Not connected. Retrying; if the links were replaced, open the new one."),
});
