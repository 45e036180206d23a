// The scenes that the server sends. It repeats itself when nothing happens, so silence means loss.

const SILENCE_MS = 12000;
const RETRY_MS = 1000;

export function follow(onScene, onLost) {
  const events = new EventSource(`${location.pathname}/events`);
  let watchdog = setTimeout(lose, SILENCE_MS);

  // EventSource gives up for good on an error status, such as a proxy's 502 during a restart.
  function lose() {
    clearTimeout(watchdog);
    events.close();
    onLost();
    setTimeout(() => follow(onScene, onLost), RETRY_MS);
  }

  events.onerror = lose;
  events.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lose, SILENCE_MS);
    onScene(JSON.parse(data));
  };
}
