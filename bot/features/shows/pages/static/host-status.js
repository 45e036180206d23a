// One line on how the show is connected. The host's own mistakes are shown elsewhere.

import { element, span } from "./dom.js";

function ago(seconds) {
  if (seconds < 5) return "just now";
  return seconds < 90 ? `${Math.round(seconds)} s ago` : `${Math.round(seconds / 60)} min ago`;
}

function channel({ chat, twitch, chatFrom, now }) {
  const wait = Math.ceil(chatFrom - now);
  const states = {
    connecting: `Connecting to #${twitch}…`,
    unreachable: `#${twitch} not joined: Twitch cannot be reached, so chat cannot guess. Retrying.`,
    unconfirmed: `#${twitch} not joined. ${chat.notice ?? "If this lasts, check its spelling."}`,
    joined: `#${twitch} joined${wait > 0 ? `; guesses count in ${wait} s` : ""}`,
  };
  return span(chat.status === "joined" ? "fine" : "trouble", states[chat.status]);
}

function lastHeard({ chat: { last, status }, now }) {
  if (!last) return status === "joined" && span("heard", "Nothing heard yet");
  return span("heard", `${ago(now - last.at)}, `, element("bdi", "", last.name), `: ${last.text}`);
}

export function status(scene, loss) {
  if (loss) return [span("trouble", loss)];
  return [...connection(scene), scene.lacksEngine && span("warning", "Stockfish is missing: the review has no better moves.")];
}

function connection(scene) {
  if (scene.state === "waiting") return [span("", "Getting the first game ready…")];
  if (scene.chat) return [channel(scene), lastHeard(scene)];
  if (!scene.round) return [span("", "No show is on. Start one with /host show start.")];
  if (!scene.live) return [span("", "The show is over.")];
  return [span("", scene.twitch ? `Connecting to #${scene.twitch}…` : "No Twitch channel plays along.")];
}
