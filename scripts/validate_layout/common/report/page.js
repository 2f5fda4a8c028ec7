for (const image of document.querySelectorAll("img[data-same]")) {
  image.src = document.getElementById(image.dataset.same).src;
}

for (const entry of document.querySelectorAll("article")) {
  const stage = entry.querySelector(".stage");
  if (!stage) continue;
  const slider = stage.querySelector("input");
  const views = [...entry.querySelectorAll(".views button")];
  const marks = [...entry.querySelectorAll(".marks button")];
  const boxes = [...stage.querySelectorAll(".box")];
  let pinned = -1;

  const show = (view) => {
    entry.dataset.view = view;
    for (const button of views) button.setAttribute("aria-pressed", button.dataset.view === view);
  };
  for (const button of views) button.addEventListener("click", () => show(button.dataset.view));

  // The range input serves the keyboard. Phones move one only by its thumb, so the stage takes the pointer.
  const split = () => stage.style.setProperty("--split", `${slider.value}%`);
  const follow = (event) => {
    if (entry.dataset.view !== "slider" || event.buttons !== 1) return;
    const area = stage.getBoundingClientRect();
    slider.value = (100 * (event.clientX - area.left)) / area.width;
    split();
  };
  slider.addEventListener("input", split);
  stage.addEventListener("pointermove", follow);
  stage.addEventListener("pointerdown", (event) => {
    stage.setPointerCapture(event.pointerId);
    follow(event);
  });
  split();

  const light = (lit) => boxes.forEach((box, index) => box.classList.toggle("lit", index === lit));
  marks.forEach((button, index) => {
    for (const name of ["mouseenter", "focus"]) button.addEventListener(name, () => light(index));
    for (const name of ["mouseleave", "blur"]) button.addEventListener(name, () => light(pinned));
    button.addEventListener("click", () => {
      pinned = pinned === index ? -1 : index;
      marks.forEach((other, at) => other.setAttribute("aria-pressed", at === pinned));
      if (entry.dataset.view === "whole") show("slider");
      light(pinned);
      if (pinned < 0) return;
      // With the divider through the box, the place shows in both pictures.
      const box = boxes[index];
      slider.value = parseFloat(box.style.left) + parseFloat(box.style.width) / 2;
      split();
      box.scrollIntoView({ block: "nearest" });
    });
  });
}
