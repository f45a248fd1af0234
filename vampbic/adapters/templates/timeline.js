// Plays a segment of a timeline when it is clicked, or reached by a key.
const AROUND_A_POINT = 2; // Seconds.

function connect(recording) {
  const audio = recording.querySelector("audio"), playhead = recording.querySelector(".playhead");
  const lanes = recording.querySelector(".lanes"), missing = recording.querySelector(".missing");
  const [first, last] = [Number(lanes.dataset.start), Number(lanes.dataset.end)];
  let stopAt = Infinity, playing = null;

  function play(button) {
    const [start, end] = [Number(button.dataset.start), Number(button.dataset.end)];
    const margin = start === end ? AROUND_A_POINT : 0;
    for (const other of document.querySelectorAll("audio")) other.pause();
    [playing, stopAt] = [button, end + margin];
    audio.currentTime = Math.max(0, start - margin);
    audio.play().catch(() => {});
  }

  function follow() {
    if (audio.currentTime >= stopAt) {
      audio.pause();
      [playing, stopAt] = [null, Infinity];
    }
    playhead.hidden = false;
    playhead.style.left = `${(100 * (audio.currentTime - first)) / (last - first)}%`;
  }

  function neighbour(button, key) {
    if (key === "ArrowLeft") return button.previousElementSibling;
    if (key === "ArrowRight") return button.nextElementSibling;
    const { previousElementSibling, nextElementSibling } = button.parentElement;
    const lane = { ArrowUp: previousElementSibling, ArrowDown: nextElementSibling }[key];
    const middle = (Number(button.dataset.start) + Number(button.dataset.end)) / 2;
    const others = [...(lane?.querySelectorAll("button") ?? [])];
    return others.findLast(other => other.dataset.start <= middle) ?? others[0];
  }

  recording.addEventListener("click", ({ target }) => {
    if (!target.matches("button[data-start]")) return;
    target.focus();
    if (target === playing && !audio.paused) audio.pause();
    else play(target);
  });
  lanes.addEventListener("keydown", event => {
    const next = event.target.matches("button") && neighbour(event.target, event.key);
    if (!next) return;
    event.preventDefault();
    next.focus();
    play(next);
  });
  // `timeupdate` alone comes too seldom to stop at a boundary.
  audio.addEventListener("playing", () => {
    const timer = setInterval(follow, 15);
    audio.addEventListener("pause", () => clearInterval(timer), { once: true });
  });
  audio.addEventListener("seeking", () => {
    const inside = playing && audio.currentTime >= playing.dataset.start - AROUND_A_POINT - 0.01;
    if (!inside || audio.currentTime >= stopAt) [playing, stopAt] = [null, Infinity];
    follow();
  });
  recording.querySelector(".zoom").addEventListener("input", ({ target }) => {
    const scroller = lanes.parentElement;
    const middle = (scroller.scrollLeft + scroller.clientWidth / 2) / scroller.scrollWidth;
    lanes.style.setProperty("--zoom", 2 ** target.value);
    scroller.scrollLeft = middle * scroller.scrollWidth - scroller.clientWidth / 2;
  });

  const places = JSON.parse(audio.dataset.places);
  const tryNextPlace = () => (places.length ? (audio.src = places.shift()) : (missing.hidden = false));
  audio.addEventListener("error", () => {
    tryNextPlace();
    if (playing && missing.hidden) play(playing);
  });
  missing.querySelector("input").addEventListener("change", ({ target }) => {
    audio.src = URL.createObjectURL(target.files[0]);
    missing.hidden = true;
  });
  tryNextPlace();
}

document.querySelectorAll(".recording").forEach(connect);
