/** Skips a component whose props are unchanged. The one in preact/compat comes with all of compat. */
import { Component, type ComponentChildren, type ComponentType, h } from 'preact';

export function memo<Props extends object>(
  Inner: ComponentType<Props>,
  isSame: (before: Props, after: Props) => boolean = hasSameValues,
): ComponentType<Props> {
  return class extends Component<Props> {
    override shouldComponentUpdate(next: Props): boolean {
      return !isSame(this.props, next);
    }

    render(): ComponentChildren {
      return h<Props>(Inner, this.props);
    }
  };
}

export function hasSameValues<Values extends object>(before: Values, after: Values): boolean {
  const keys = Object.keys(after) as (keyof Values)[];
  return keys.length === Object.keys(before).length && keys.every((key) => before[key] === after[key]);
}
