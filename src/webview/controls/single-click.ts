/** The second click of a double click would act again, or on whatever has moved under the pointer. */

export function ignoreSecondClicks(): void {
  const swallow = (event: MouseEvent): void => {
    const button = event.target instanceof Element && event.target.closest('button');
    if (event.detail < 2 || !button || button.closest('[role="search"]')) return;
    event.stopPropagation();
    event.preventDefault();
  };
  document.addEventListener('click', swallow, { capture: true });
}
