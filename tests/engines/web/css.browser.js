// Puts each element's transform-origin at its place, with its animation stopped at the given time.
globalThis.run = async ({ elements }) => {
  for (const { name, x, y, time, degrees, scale_x: scale } of elements) {
    const element = document.body.appendChild(document.createElement("span"));
    element.classList.add(name);
    for (const animation of element.getAnimations()) {
      animation.pause();
      animation.currentTime = time;
    }
    const [left, top] = getComputedStyle(element).transformOrigin.split(" ").map(parseFloat);
    element.style.cssText = `position: absolute; left: ${Math.ceil(x - left)}px; top: ${Math.ceil(y - top)}px`;
    Object.assign(element.style, scale && { rotate: `${degrees}deg`, scale });
  }
  const urls = [...document.querySelectorAll("span")].map((span) => getComputedStyle(span).backgroundImage);
  await Promise.all([...new Set(urls)].map(load));
};

// A screenshot does not wait for background images.
function load(background) {
  const image = new Image();
  image.src = JSON.parse(background.slice("url(".length, -1));
  return image.decode();
}
