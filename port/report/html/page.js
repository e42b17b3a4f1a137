"use strict";
// The page reads in full without this script, which only adds conveniences.
document.body.classList.add("scripted");

const reveal = (id) => {
  for (let node = document.getElementById(id); node; node = node.parentElement) {
    if (node.matches("details")) node.open = true;
  }
};
reveal(location.hash.slice(1));
for (const link of document.querySelectorAll("a")) link.onclick = () => reveal(link.hash.slice(1));

for (const section of document.querySelectorAll("main > section")) {
  const cards = [...section.querySelectorAll(":scope > details")];
  if (cards.length < 2) continue;
  const button = section.firstElementChild.appendChild(document.createElement("button"));
  const allOpen = () => cards.every((card) => card.open);
  const relabel = () => (button.textContent = allOpen() ? "Close all" : "Open all");
  button.onclick = () => {
    const open = !allOpen();
    for (const card of cards) card.open = open;
  };
  section.addEventListener("toggle", relabel, true);
  relabel();
}

// Paper cannot be clicked.
let closed = [];
addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("details:not([open])")];
  for (const card of closed) card.open = true;
});
addEventListener("afterprint", () => closed.forEach((card) => (card.open = false)));

for (const player of document.querySelectorAll(".player")) {
  const frames = [...player.parentElement.querySelectorAll(".frame")];
  const [button, slider, label] = player.children;
  let timer = null;
  const show = (shown) => {
    frames.forEach((frame, index) => frame.classList.toggle("shown", index === shown));
    slider.value = shown;
    label.textContent = slider.ariaValueText = frames[shown].dataset.label;
  };
  const stop = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  };
  const advance = () => (slider.value === slider.max ? stop() : show(slider.valueAsNumber + 1));
  slider.oninput = () => {
    stop();
    show(slider.valueAsNumber);
  };
  button.onclick = () => {
    if (timer) return stop();
    if (slider.value === slider.max) show(0);
    timer = setInterval(advance, Math.min(500, 6000 / frames.length));
    button.textContent = "Pause";
  };
}
