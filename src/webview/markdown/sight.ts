/** Puts off work until its element is on screen. */

/** Disconnect the result to call it off. */
export function onFirstSight(element: Element, act: () => void): IntersectionObserver {
  const sight = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    sight.disconnect();
    act();
  });
  sight.observe(element);
  return sight;
}
